import type { KeyCursor } from './key-cursor.js';

// The formulas of glTF 2.0, appendix C. Each fills `out`, whose length is the size of one value.

export type Interpolate = (out: number[], values: Float32Array, cursor: KeyCursor) => void;

/**
 * Between close keys, sin(tθ) / sin θ is a series in cos θ - 1 (Eberly, "A Fast and Accurate
 * Estimate for SLERP"), whose term i is the one before times (t² - i²) (cos θ - 1) / (i (2i + 1)).
 * Above this cosine, four terms are exact to 1e-7.
 */
export const SERIES_COSINE = 0.9;
export const SERIES_RECIPROCALS = Float64Array.of(0, 1 / 3, 1 / 10, 1 / 21, 1 / 36);

export const step: Interpolate = (out, values, { key }) => {
  for (let i = 0, at = key * out.length; i < out.length; i++) out[i] = values[at + i];
};

export const linear: Interpolate = (out, values, cursor) => {
  const { fraction } = cursor;
  if (fraction === 0) return step(out, values, cursor);
  const size = out.length;
  for (let i = 0, at = cursor.key * size; i < size; i++, at++) {
    out[i] = values[at] + (values[at + size] - values[at]) * fraction;
  }
};

export const cubic: Interpolate = (out, values, { key, fraction: t, span }) => {
  const size = out.length;
  const toNext = t * t * (3 - 2 * t);
  const outTangent = span * t * (t - 1) * (t - 1);
  const inTangent = span * t * t * (t - 1);
  for (let i = 0, at = (key * 3 + 1) * size; i < size; i++, at++) {
    out[i] = values[at];
    if (t === 0) continue;
    out[i] +=
      toNext * (values[at + 3 * size] - values[at]) +
      outTangent * values[at + size] +
      inTangent * values[at + 2 * size];
  }
};

/** Quantized keys and cubic curves leave the unit sphere, and a zero quaternion means no turn. */
function normalize(q: number[]): void {
  const length = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  if (length > 0) for (let i = 0; i < 4; i++) q[i] /= length;
  else q[3] = 1;
}

export const stepRotation: Interpolate = (out, values, cursor) => {
  step(out, values, cursor);
  normalize(out);
};

export const cubicRotation: Interpolate = (out, values, cursor) => {
  cubic(out, values, cursor);
  normalize(out);
};

/** What two rotations are multiplied by to turn from one towards the other, the short way. */
class Turn {
  from = 0.5;
  to = 0.5;

  /** `dot` is their dot product, and `t` the share of the way. */
  weigh(dot: number, t: number): this {
    const cosine = Math.abs(dot);
    const s = 1 - t;
    let from = 1;
    let to = 1;
    if (cosine > SERIES_COSINE) {
      for (let i = 4; i > 0; i--) {
        const factor = (cosine - 1) * SERIES_RECIPROCALS[i];
        from = 1 + (s * s - i * i) * factor * from;
        to = 1 + (t * t - i * i) * factor * to;
      }
      from *= s;
      to *= t;
    } else {
      const angle = t * Math.acos(cosine);
      to = Math.sin(angle) / Math.sqrt(1 - cosine * cosine);
      from = Math.cos(angle) - cosine * to;
    }
    this.from = from;
    this.to = dot < 0 ? -to : to;
    return this;
  }
}

/** One serves all, so that a frame allocates none. */
export const turn = new Turn();

export const slerp: Interpolate = (out, values, cursor) => {
  const t = cursor.fraction;
  if (t === 0) return stepRotation(out, values, cursor);
  const at = cursor.key * 4;
  let dot = 0;
  for (let i = at; i < at + 4; i++) dot += values[i] * values[i + 4];
  const { from, to } = turn.weigh(dot, t);
  const x = values[at] * from + values[at + 4] * to;
  const y = values[at + 1] * from + values[at + 5] * to;
  const z = values[at + 2] * from + values[at + 6] * to;
  const w = values[at + 3] * from + values[at + 7] * to;
  const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  if (scale === Infinity) return stepRotation(out, values, cursor);
  out[0] = x * scale;
  out[1] = y * scale;
  out[2] = z * scale;
  out[3] = w * scale;
};
