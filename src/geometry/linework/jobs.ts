import type { Mesh } from '../mesh.js';
import type { Drawing } from './drawing.js';
import type { Snaps } from './snaps.js';

/** With an angle it asks for a drawing, and without one for snaps. */
export interface LineworkJob {
  mesh: Mesh;
  angle?: number;
}

export type LineworkResult = Drawing | Snaps;

/** Of all typed arrays in a value, which can be moved to another thread. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return value instanceof Object ? Object.values(value).flatMap(buffersIn) : [];
}
