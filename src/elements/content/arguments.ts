import type { Stage } from '../stage.js';

/** Pages pass values straight from form fields, so a number may come as text. NaN if it is bad. */
export function numberFrom(value: unknown): number {
  return typeof value === 'number' || (typeof value === 'string' && value.trim()) ? +value : NaN;
}

/** The finite numbers of an array or a typed array, if it holds nothing else. */
export function numbersFrom(value: unknown): number[] | undefined {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return undefined;
  const numbers = Array.from(value as ArrayLike<unknown>, numberFrom);
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

const markBigInt = (_: string, value: unknown): unknown =>
  typeof value === 'bigint' ? `${value}n` : value;

function textOf(value: unknown): string {
  try {
    if (typeof value !== 'object') return String(value);
    const json: string | undefined = JSON.stringify(value, markBigInt);
    if (json) return json;
  } catch {
    // It refers to itself, or a getter threw.
  }
  return Object.prototype.toString.call(value);
}

/** As with a bad attribute, a bad argument changes nothing and raises a warning. */
export function warnOfArgument(
  stage: Stage,
  member: string,
  value: unknown,
  expected: string,
): void {
  stage.warn({
    code: 'invalid-argument',
    message: `${member} ignores ${textOf(value).slice(0, 200)}. Expected ${expected}.`,
  });
}
