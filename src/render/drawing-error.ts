import { messageOf, TaosError, type ErrorCode } from '../base/errors.js';

/** Why a scene cannot be drawn. `refusal` is the backend's code for a GPU that will not do its part. */
export function drawingError(cause: unknown, refusal: ErrorCode, refused = false): TaosError {
  if (cause instanceof TaosError) return cause;
  // Anything but the GPU's own refusal comes from data that a renderer cannot take.
  const code = refused || cause instanceof DOMException ? refusal : 'invalid-model';
  return new TaosError(code, `The scene cannot be drawn: ${messageOf(cause)}`, { cause });
}
