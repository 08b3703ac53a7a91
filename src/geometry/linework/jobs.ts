import type { Mesh } from '../mesh.js';
import type { Snaps } from './snaps.js';

/** With an angle it asks for creases, and without one for snaps. */
export interface LineworkJob {
  mesh: Mesh;
  angle?: number;
}

export type LineworkResult = Mesh | Snaps;
