import { TaosError } from '../../base/errors.js';
import { inBlocks, type Sliced } from '../../base/sliced.js';
import type { Clip, ModelData, Track, TrackTarget } from '../../scene/model-data.js';
import { accessorAt, type Accessor } from './accessors.js';
import { lasting } from './buffers.js';
import type { GltfExtension } from './extension.js';
import { pointerOf, resolvePointer, type Animated } from './extensions/animation-pointer.js';
import type { GltfFile } from './gltf-file.js';
import { asList, asObject, asText, isAbsent, isIndex, type Json } from './schema.js';

interface KeyTimes {
  times: Float32Array;
  /** Where each key was in the file, if they had to be sorted. */
  order?: Uint32Array;
}

/** Channels that share a sampler, or only its times, share the arrays. */
class TrackReader {
  readonly #times = new Map<Json, KeyTimes>();
  readonly #keys = new Map<string, Omit<Track, 'target'> | undefined>();

  constructor(private readonly file: GltfFile) {}

  *times(accessor: Accessor): Sliced<KeyTimes> {
    let keys = this.#times.get(accessor.json);
    if (keys) return keys;
    const times = yield* this.file.read.floats(accessor, 1);
    let sorted = true;
    yield* inBlocks(times.length - 1, (start, end) => {
      // Equal times are kept: they make a jump.
      for (let i = start; i < end; i++) sorted &&= times[i] <= times[i + 1];
    });
    keys = { times: lasting(this.file, times) };
    if (!sorted) {
      this.file.repaired(accessor.place, 'its key times are out of order, so they are sorted');
      this.file.context.reserve(times.length * 8, accessor.place);
      const order = Uint32Array.from(times.keys()).sort((a, b) => times[a] - times[b] || a - b);
      keys = { times: times.slice().sort(), order };
    }
    this.#times.set(accessor.json, keys);
    return keys;
  }

  *track(sampler: Json, { target, width }: Animated, place: string): Sliced<Track | undefined> {
    const input = accessorAt(this.file, sampler.input, place);
    const output = accessorAt(this.file, sampler.output, place);
    const mode = asText(sampler.interpolation).toUpperCase();
    const key = `${input.place} ${output.place} ${mode} ${width} ${kindOf(target)}`;
    if (!this.#keys.has(key)) {
      this.#keys.set(key, yield* this.#read(input, output, mode, { target, width }, place));
    }
    const keys = this.#keys.get(key);
    return keys && { target, ...keys };
  }

  *#read(
    input: Accessor,
    output: Accessor,
    mode: string,
    { target, width }: Animated,
    place: string,
  ): Sliced<Omit<Track, 'target'> | undefined> {
    const { file } = this;
    const kind = kindOf(target);
    const { times, order } = yield* this.times(input);
    // Weights are stored as scalars, and an RGB colour may stand for an RGBA one.
    const size = kind === 'weights' ? output.components : width;
    const fits =
      output.components === size ||
      (target.kind === 'material' && size === 4 && output.components === 3);
    let values = yield* file.read.floats(output, size, { fill: 1, fractions: kind === 'rotation' });
    const cubic = mode === 'CUBICSPLINE' && values.length !== times.length * width;
    const perKey = width * (cubic ? 3 : 1);
    const count = Math.min(times.length, Math.floor(values.length / perKey));
    const exact = values.length === times.length * perKey;
    if (!fits || count === 0 || (!exact && (order || kind === 'weights'))) {
      file.leftOut(place, 'its values do not fit what it animates');
      return undefined;
    }
    if (!exact) file.repaired(place, 'it has more times than values, or more values than times');
    values = values.subarray(0, count * perKey);
    if (order) values = yield* this.#reordered(values, order, perKey, place);
    if (kind === 'rotation' && !cubic) values = yield* this.#unitRotations(values, place);
    const stepped = mode === 'STEP' || (kind === 'visible' && !cubic);
    return {
      interpolation: cubic ? 'cubic' : stepped ? 'step' : 'linear',
      times: exact ? times : times.subarray(0, count),
      values: lasting(file, values),
    };
  }

  *#reordered(
    values: Float32Array,
    order: Uint32Array,
    perKey: number,
    place: string,
  ): Sliced<Float32Array> {
    this.file.context.reserve(values.byteLength, place);
    const sorted = new Float32Array(values.length);
    yield* inBlocks(values.length, (start, end) => {
      for (let i = start; i < end; i++) {
        sorted[i] = values[order[Math.floor(i / perKey)] * perKey + (i % perKey)];
      }
    });
    return sorted;
  }

  /** Spherical interpolation counts on unit quaternions, which quantised ones are not quite. */
  *#unitRotations(given: Float32Array, place: string): Sliced<Float32Array> {
    let values = given;
    yield* inBlocks(given.length, (start, end) => {
      for (let at = start; at < end; at += 4) {
        const length = Math.sqrt(
          given[at] ** 2 + given[at + 1] ** 2 + given[at + 2] ** 2 + given[at + 3] ** 2,
        );
        if (Math.abs(length - 1) < 1e-4) continue;
        if (values === given) {
          this.file.context.reserve(given.byteLength, place);
          values = given.slice();
        }
        for (let i = at; i < at + 4; i++)
          values[i] = length > 0 ? given[i] / length : +(i === at + 3);
      }
    });
    return values;
  }
}

function kindOf(target: TrackTarget): 'rotation' | 'weights' | 'visible' | 'other' {
  if (target.kind !== 'node') return 'other';
  const { property } = target;
  if (property === 'morphWeights') return 'weights';
  return property === 'rotation' || property === 'visible' ? property : 'other';
}

function* readClip(
  file: GltfFile,
  model: ModelData,
  reader: TrackReader,
  index: number,
): Sliced<Clip> {
  const json = file.list('animations')[index];
  const samplers = asList(json.samplers);
  const clip: Clip = { name: asText(json.name) || `animation_${index}`, duration: 0, tracks: [] };
  for (const [at, entry] of asList(json.channels).entries()) {
    const place = `animations[${index}].channels[${at}]`;
    const channel = asObject(entry);
    const target = asObject(channel.target);
    const pointer = pointerOf(target);
    // Such a channel belongs to some other extension.
    if (pointer === undefined && isAbsent(target.node)) continue;
    if (!isIndex(channel.sampler, samplers.length)) {
      file.leftOut(place, 'its sampler is out of range');
      continue;
    }
    const sampler = asObject(samplers[channel.sampler]);
    const animated = resolvePointer(
      pointer ?? `/nodes/${asText(target.node)}/${asText(target.path)}`,
      model,
    );
    if (animated === undefined)
      file.leftOut(place, 'what it animates is missing or cannot be animated');
    try {
      const { times } = yield* reader.times(accessorAt(file, sampler.input, place));
      clip.duration = Math.max(clip.duration, times.at(-1) ?? 0);
      const track = animated && (yield* reader.track(sampler, animated, place));
      if (track) clip.tracks.push(track);
    } catch (error) {
      // The model is of use without this channel.
      if (!(error instanceof TaosError) || error.code !== 'invalid-model') throw error;
      file.leftOut(place, 'its keys cannot be read');
    }
    yield;
  }
  return clip;
}

export default {
  *finish(file, model) {
    const reader = new TrackReader(file);
    for (const index of file.list('animations').keys()) {
      model.clips.push(yield* readClip(file, model, reader, index));
    }
  },
} satisfies GltfExtension;
