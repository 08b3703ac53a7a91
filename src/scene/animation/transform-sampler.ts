import { doubles } from '../../base/vectors.js';
import type { Track } from '../model-data.js';
import {
  cubic,
  cubicRotation,
  SERIES_COSINE,
  SERIES_RECIPROCALS,
  slerp,
  stepRotation,
  type Interpolate,
} from './interpolation.js';
import type { KeyCursor } from './key-cursor.js';

/** Short enough for a run's samples to stay in the processor's nearest cache. */
export const LONGEST_RUN = 64;
/** Two keys. For rotations, the second is on the near side of the first, and cos θ - 1 follows. */
const VECTOR_PAIR = 6;
const ROTATION_PAIR = 9;

const vector = doubles([0, 0, 0]);
const rotation = doubles([0, 0, 0, 1]);

/** Where the value of each track goes. */
export interface Destinations {
  readonly pages: Float64Array[];
  readonly offsets: Uint16Array;
}

/** Neighbouring tracks that share their key times and their interpolation. */
export interface Run {
  readonly cursor: KeyCursor;
  readonly interpolation: Track['interpolation'];
  readonly start: number;
  end: number;
  /** The key that its pairs start from. */
  key: number;
}

/**
 * Samples many tracks of rotations, or of vectors. Each track's keys lie elsewhere in memory, so
 * the two in use are copied side by side, and what depends on the time alone is worked out once.
 */
export class TransformSampler {
  /** In the order in which their samples come. */
  readonly tracks: Track[] = [];
  readonly runs: Run[] = [];
  readonly #values: Float32Array[];
  readonly #pairs: Float32Array;

  constructor(
    private readonly rotates: boolean,
    tracksByCursor: Map<KeyCursor, Track[]>,
  ) {
    for (const [cursor, tracks] of tracksByCursor) {
      tracks.sort((a, b) => a.interpolation.localeCompare(b.interpolation));
      for (const track of tracks) this.#add(track, cursor);
    }
    this.#values = this.tracks.map(({ values }) => values);
    this.#pairs = new Float32Array(this.tracks.length * (rotates ? ROTATION_PAIR : VECTOR_PAIR));
  }

  /** Writes the run's values at its cursor. */
  sample(run: Run, out: Destinations): void {
    if (run.interpolation === 'cubic') {
      const interpolate = this.rotates ? cubicRotation : cubic;
      for (let track = run.start; track < run.end; track++)
        this.#sampleOne(run, track, interpolate, out);
    } else if (this.rotates) {
      if (run.key !== run.cursor.key) this.#pairRotations(run);
      this.#sampleRotations(run, out);
    } else {
      if (run.key !== run.cursor.key) this.#pairVectors(run);
      this.#sampleVectors(run, out);
    }
  }

  #add(track: Track, cursor: KeyCursor): void {
    const { interpolation } = track;
    const index = this.tracks.push(track) - 1;
    const run = this.runs.at(-1);
    const alike = run?.cursor === cursor && run.interpolation === interpolation;
    if (alike && index - run.start < LONGEST_RUN) run.end++;
    else this.runs.push({ cursor, interpolation, start: index, end: index + 1, key: -1 });
  }

  #sampleOne({ cursor }: Run, track: number, interpolate: Interpolate, out: Destinations): void {
    const value = this.rotates ? rotation : vector;
    interpolate(value, this.#values[track], cursor);
    for (let i = 0; i < value.length; i++) out.pages[track][out.offsets[track] + i] = value[i];
  }

  #sampleVectors({ cursor, start, end }: Run, { pages, offsets }: Destinations): void {
    const pairs = this.#pairs;
    const t = cursor.fraction;
    for (let track = start; track < end; track++) {
      const at = track * VECTOR_PAIR;
      const x = pairs[at] + (pairs[at + 3] - pairs[at]) * t;
      const y = pairs[at + 1] + (pairs[at + 4] - pairs[at + 1]) * t;
      const z = pairs[at + 2] + (pairs[at + 5] - pairs[at + 2]) * t;
      const page = pages[track];
      const offset = offsets[track];
      page[offset] = x;
      page[offset + 1] = y;
      page[offset + 2] = z;
    }
  }

  #sampleRotations(run: Run, out: Destinations): void {
    const { pages, offsets } = out;
    const pairs = this.#pairs;
    const { start, end } = run;
    const t = run.cursor.fraction;
    const s = 1 - t;
    const s1 = s * (s * s - 1) * SERIES_RECIPROCALS[1];
    const s2 = s1 * (s * s - 4) * SERIES_RECIPROCALS[2];
    const s3 = s2 * (s * s - 9) * SERIES_RECIPROCALS[3];
    const s4 = s3 * (s * s - 16) * SERIES_RECIPROCALS[4];
    const t1 = t * (t * t - 1) * SERIES_RECIPROCALS[1];
    const t2 = t1 * (t * t - 4) * SERIES_RECIPROCALS[2];
    const t3 = t2 * (t * t - 9) * SERIES_RECIPROCALS[3];
    const t4 = t3 * (t * t - 16) * SERIES_RECIPROCALS[4];
    const widestGap = SERIES_COSINE - 1;

    for (let track = start; track < end; track++) {
      const at = track * ROTATION_PAIR;
      const gap = pairs[at + 8];
      if (gap > widestGap) {
        const from = s + gap * (s1 + gap * (s2 + gap * (s3 + gap * s4)));
        const to = t + gap * (t1 + gap * (t2 + gap * (t3 + gap * t4)));
        const x = pairs[at] * from + pairs[at + 4] * to;
        const y = pairs[at + 1] * from + pairs[at + 5] * to;
        const z = pairs[at + 2] * from + pairs[at + 6] * to;
        const w = pairs[at + 3] * from + pairs[at + 7] * to;
        const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
        const page = pages[track];
        const offset = offsets[track];
        page[offset] = x * scale;
        page[offset + 1] = y * scale;
        page[offset + 2] = z * scale;
        page[offset + 3] = w * scale;
      } else this.#sampleOne(run, track, run.interpolation === 'step' ? stepRotation : slerp, out);
    }
  }

  /** A step, and the end of a track, pair a key with itself. */
  #keyAfter({ interpolation, key, start }: Run): number {
    const holds = interpolation === 'step' || key === this.tracks[start].times.length - 1;
    return holds ? key : key + 1;
  }

  #pairVectors(run: Run): void {
    const pairs = this.#pairs;
    run.key = run.cursor.key;
    const first = run.key * 3;
    const second = this.#keyAfter(run) * 3;
    for (let track = run.start; track < run.end; track++) {
      const values = this.#values[track];
      const at = track * VECTOR_PAIR;
      for (let i = 0; i < 3; i++) {
        pairs[at + i] = values[first + i];
        pairs[at + 3 + i] = values[second + i];
      }
    }
  }

  #pairRotations(run: Run): void {
    const pairs = this.#pairs;
    run.key = run.cursor.key;
    const first = run.key * 4;
    const second = this.#keyAfter(run) * 4;
    for (let track = run.start; track < run.end; track++) {
      const values = this.#values[track];
      const at = track * ROTATION_PAIR;
      let dot = 0;
      for (let i = 0; i < 4; i++) {
        dot += (pairs[at + i] = values[first + i]) * (pairs[at + 4 + i] = values[second + i]);
      }
      if (dot < 0) for (let i = at + 4; i < at + 8; i++) pairs[i] = -pairs[i];
      pairs[at + 8] = Math.min(Math.abs(dot) - 1, 0);
    }
  }
}
