import type { SceneNode } from '../node.js';
import { SERIES_COSINE, SERIES_RECIPROCALS, slerp } from './interpolation.js';
import type { KeyCursor } from './key-cursor.js';

/** For each track: two keys, the second on the near side of the first, and their cosine less 1. */
const STRIDE = 9;

/**
 * `slerp` for many rotation tracks that share their key times. Sampling a crowd is bound by
 * memory, so the keys in use are copied side by side, and the series' factors are worked out once.
 */
export class RotationBatch {
  readonly #pairs: Float32Array;
  #key = -1;

  constructor(
    private readonly cursor: KeyCursor,
    private readonly nodes: SceneNode[],
    private readonly tracks: Float32Array[],
  ) {
    this.#pairs = new Float32Array(nodes.length * STRIDE);
  }

  apply(): void {
    const { cursor, nodes } = this;
    if (cursor.key !== this.#key) this.#gather(cursor.key);
    const pairs = this.#pairs;
    const t = cursor.fraction;
    const s = 1 - t;
    const s1 = (s * s - 1) * SERIES_RECIPROCALS[1];
    const s2 = (s * s - 4) * SERIES_RECIPROCALS[2];
    const s3 = (s * s - 9) * SERIES_RECIPROCALS[3];
    const s4 = (s * s - 16) * SERIES_RECIPROCALS[4];
    const t1 = (t * t - 1) * SERIES_RECIPROCALS[1];
    const t2 = (t * t - 4) * SERIES_RECIPROCALS[2];
    const t3 = (t * t - 9) * SERIES_RECIPROCALS[3];
    const t4 = (t * t - 16) * SERIES_RECIPROCALS[4];
    const widestGap = SERIES_COSINE - 1;

    for (let i = 0, at = 0; i < nodes.length; i++, at += STRIDE) {
      const node = nodes[i];
      const { rotation } = node;
      const gap = pairs[at + 8];
      if (gap > widestGap) {
        const from = s * (1 + s1 * gap * (1 + s2 * gap * (1 + s3 * gap * (1 + s4 * gap))));
        const to = t * (1 + t1 * gap * (1 + t2 * gap * (1 + t3 * gap * (1 + t4 * gap))));
        const x = pairs[at] * from + pairs[at + 4] * to;
        const y = pairs[at + 1] * from + pairs[at + 5] * to;
        const z = pairs[at + 2] * from + pairs[at + 6] * to;
        const w = pairs[at + 3] * from + pairs[at + 7] * to;
        const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
        rotation[0] = x * scale;
        rotation[1] = y * scale;
        rotation[2] = z * scale;
        rotation[3] = w * scale;
      } else slerp(rotation, this.tracks[i], cursor);
      node.invalidateRotation();
    }
  }

  #gather(key: number): void {
    const { tracks } = this;
    const pairs = this.#pairs;
    const first = key * 4;
    const second = Math.min(first + 4, tracks[0].length - 4);
    this.#key = key;
    for (let i = 0, at = 0; i < tracks.length; i++, at += STRIDE) {
      const values = tracks[i];
      let dot = 0;
      for (let k = 0; k < 4; k++) {
        dot += (pairs[at + k] = values[first + k]) * (pairs[at + 4 + k] = values[second + k]);
      }
      if (dot < 0) for (let k = at + 4; k < at + 8; k++) pairs[k] = -pairs[k];
      pairs[at + 8] = Math.abs(dot) - 1;
    }
  }
}
