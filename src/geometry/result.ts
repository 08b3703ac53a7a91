/** Why a parameter was refused. */
export interface GeometryError {
  field: string;
  value: unknown;
  /** Reads on from the field's name: "must be greater than 0". */
  reason: string;
}

export type Result<Value> = { ok: true; value: Value } | { ok: false; error: GeometryError };

class Refusal extends Error {
  constructor(readonly detail: GeometryError) {
    super(`${detail.field} ${detail.reason}`);
  }
}

/** Ends the enclosing `attempt` with an error. */
export function refuse(field: string, value: unknown, reason: string): never {
  throw new Refusal({ field, value, reason });
}

export function attempt<Value>(make: () => Value): Result<Value> {
  try {
    return { ok: true, value: make() };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, error: error.detail };
    throw error;
  }
}

/** The value of a result. For a refusal, throws an Error that names the field and the reason. */
export function unwrap<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new Refusal(result.error);
}
