// The stage's one clip. Tracks are gathered in time codes, and its range is known only at the end.
import type { Clip, Track, TrackTarget } from '../../../scene/model-data.js';
import type { Reading } from '../../reading.js';
import { ArrayPool } from '../array-pool.js';
import type { Attribute } from '../attribute.js';

/** The time codes at which any of the attributes has a sample, rising. */
export function unionOfTimes(attributes: (Attribute | undefined)[]): number[] {
  const lists = new Set<number[]>();
  for (const attribute of attributes) if (attribute?.times.length) lists.add(attribute.times);
  const [first = []] = lists;
  return lists.size < 2 ? first : [...new Set([...lists].flat())].sort((a, b) => a - b);
}

const POSE_BYTES = 44;

type NodeProperty = Extract<TrackTarget, { kind: 'node' }>['property'];

export class Timeline {
  readonly #tracks: (Omit<Track, 'times'> & { times: number[] })[] = [];
  readonly #arrays = new ArrayPool();
  readonly #range?: [number, number];

  constructor(
    private readonly reading: Reading,
    readonly timeCodesPerSecond: number,
    start?: number,
    end?: number,
  ) {
    if (start !== undefined && end !== undefined && end > start) this.#range = [start, end];
  }

  /** The keys that the clip needs, for samples at `times`. */
  keysFor(times: number[]): number[] {
    if (this.reading.options.skipAnimation) return [];
    if (!this.#range || times.length === 0) return times;
    const [start, end] = this.#range;
    if (times[0] >= start && times.at(-1)! <= end) return times;
    const keys = times.filter((time) => time >= start && time <= end);
    if (times[0] < start && keys[0] !== start) keys.unshift(start);
    if (times.at(-1)! > end && keys.at(-1) !== end) keys.push(end);
    return keys;
  }

  /** Call before working out poses that the file does not hold one by one. */
  reserveKeys(count: number): void {
    this.reading.reserve(count * POSE_BYTES);
  }

  /** Room for a track's values. */
  allocate(length: number): Float32Array {
    this.reading.reserve(length * 4);
    return this.#arrays.make(Float32Array, length);
  }

  /** One value for each key. Values that never differ from `rest` need no track. */
  add(
    index: number,
    property: NodeProperty,
    times: number[],
    values: Float32Array,
    rest: number[],
  ): void {
    let same = 0;
    while (same < values.length && values[same] === Math.fround(rest[same % rest.length])) same++;
    if (same === values.length) return;
    const interpolation = property === 'visible' ? 'step' : 'linear';
    this.#tracks.push({ target: { kind: 'node', index, property }, interpolation, times, values });
  }

  clips(name: string): Clip[] {
    if (this.#tracks.length === 0) return [];
    let [start, end] = this.#range ?? [Infinity, -Infinity];
    for (const { times } of this.#tracks) {
      [start, end] = [Math.min(start, times[0]), Math.max(end, times.at(-1)!)];
    }
    const secondsAt = (time: number): number => (time - start) / this.timeCodesPerSecond;
    if (!Number.isFinite(Math.fround(secondsAt(end)))) return [];
    // Tracks that share their times are sampled together.
    const shared = new Map<number[], Float32Array>();
    const tracks = this.#tracks.map(({ target, interpolation, times, values }) => {
      if (!shared.has(times)) shared.set(times, new Float32Array(times.map(secondsAt)));
      return { target, interpolation, times: shared.get(times)!, values };
    });
    return [{ name, duration: secondsAt(end), tracks }];
  }
}
