export type ErrorCode =
  | 'network'
  | 'not-a-model'
  | 'invalid-model'
  | 'unsupported-version'
  | 'unsupported-extension'
  | 'limit-exceeded'
  | 'out-of-memory'
  | 'webgpu-unavailable'
  | 'webgl-unavailable'
  | 'device-lost';

/** Something cannot be shown. The message names the file, the place in it and the cause. */
export class TaosError extends Error {
  override readonly name = 'TaosError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Whether the browser cannot draw at all, which neither the page nor its model can help. */
export function isBrowserFault({ code }: TaosError): boolean {
  return code.endsWith('-unavailable') || code === 'device-lost';
}

/** Something is shown, but a part of it was left out or repaired. */
export interface Warning {
  code: string;
  message: string;
}

export type WarningSink = (warning: Warning) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
