import { quat } from 'gl-matrix';
import type { Clip, TrackTarget } from '../model-data.js';
import type { Model } from '../model.js';
import { createChannel, propertyKeyOf, type Channel } from './channel.js';
import {
  cubic,
  cubicRotation,
  linear,
  slerp,
  step,
  stepRotation,
  type Interpolate,
} from './interpolation.js';
import { KeyCursor } from './key-cursor.js';
import { RotationBatch } from './rotation-batch.js';

/** Fewer tracks than this gain nothing from a batch. */
const MIN_BATCH = 8;

/** A clip at one moment. */
export interface Layer {
  readonly clip: Clip;
  readonly time: number;
  readonly weight: number;
}

interface BoundTrack {
  channel: Channel;
  cursor: KeyCursor;
  values: Float32Array;
  interpolate: Interpolate;
}

interface BoundClip {
  cursors: KeyCursor[];
  tracks: BoundTrack[];
  /** The same tracks, arranged for when the clip plays alone. */
  batches: RotationBatch[];
  unbatched: BoundTrack[];
  /** The pose that this clip last had a part in. */
  pose: number;
}

const INTERPOLATIONS = {
  numbers: { step, linear, cubic },
  rotation: { step: stepRotation, linear: slerp, cubic: cubicRotation },
  switch: { step, linear: step, cubic },
};

/** Moves a channel towards `other`. The share comes in an array so that it is not boxed. */
function blend(channel: Channel, other: readonly number[], share: Float64Array): void {
  const { type, value } = channel;
  if (type === 'rotation') quat.slerp(value, value, other as number[], share[0]);
  else if (type === 'switch') value[0] = share[0] >= 0.5 ? other[0] : value[0];
  else for (let i = 0; i < value.length; i++) value[i] += (other[i] - value[i]) * share[0];
}

function batchRotations(tracks: BoundTrack[]): Pick<BoundClip, 'batches' | 'unbatched'> {
  const byCursor = new Map<KeyCursor, BoundTrack[]>();
  for (const track of tracks) {
    if (track.interpolate !== slerp) continue;
    if (!byCursor.has(track.cursor)) byCursor.set(track.cursor, []);
    byCursor.get(track.cursor)!.push(track);
  }
  const batches: RotationBatch[] = [];
  for (const [cursor, group] of byCursor) {
    if (group.length < MIN_BATCH) continue;
    const nodes = group.map(({ channel }) => channel.node!);
    batches.push(
      new RotationBatch(
        cursor,
        nodes,
        group.map(({ values }) => values),
      ),
    );
  }
  const unbatched = tracks.filter(
    ({ interpolate, cursor }) => interpolate !== slerp || byCursor.get(cursor)!.length < MIN_BATCH,
  );
  return { batches, unbatched };
}

/**
 * Writes layers into a model. A property gets the weighted mean of the layers that drive it, and
 * its rest value makes up whatever their weights lack of 1.
 */
export class Mixer {
  readonly #channels = new Map<string, (Channel | undefined)[]>();
  readonly #bound = new Map<Clip, BoundClip>();
  /** The clips whose values are in the model. */
  readonly #shown: BoundClip[] = [];
  /** An array for each size of value. */
  readonly #samples: number[][] = [];
  readonly #share = new Float64Array(1);
  #pose = 0;

  constructor(private readonly model: Model) {}

  apply(layers: readonly Layer[]): void {
    const pose = ++this.#pose;
    for (let i = 0; i < layers.length; i++) {
      if (layers[i].weight <= 0) continue;
      const bound = this.#bound.get(layers[i].clip) ?? this.#bind(layers[i].clip);
      if (bound.pose === 0) this.#shown.push(bound);
      bound.pose = pose;
    }
    this.#restoreDropped();
    if (layers.length === 1 && layers[0].weight === 1) return this.#sampleAlone(layers[0]);
    for (let i = 0; i < layers.length; i++) if (layers[i].weight > 0) this.#sample(layers[i]);
    for (let i = 0; i < layers.length; i++) {
      if (layers[i].weight > 0 && layers[i].weight < 1) this.#fillWithRest(layers[i]);
    }
  }

  #restoreDropped(): void {
    const shown = this.#shown;
    for (let i = shown.length - 1; i >= 0; i--) {
      if (shown[i].pose === this.#pose) continue;
      for (const { channel } of shown[i].tracks) {
        channel.rest.forEach((rest, component) => (channel.value[component] = rest));
        channel.commit();
      }
      shown[i].pose = 0;
      shown.splice(i, 1);
    }
  }

  #sampleAlone(layer: Layer): void {
    const { cursors, batches, unbatched } = this.#bound.get(layer.clip)!;
    for (let i = 0; i < cursors.length; i++) cursors[i].moveTo(layer);
    for (let i = 0; i < batches.length; i++) batches[i].apply();
    for (let i = 0; i < unbatched.length; i++) {
      const { channel, cursor, values, interpolate } = unbatched[i];
      interpolate(channel.value, values, cursor);
      channel.commit();
    }
  }

  /** The first layer to reach a channel writes straight into it, and later ones blend. */
  #sample(layer: Layer): void {
    const { cursors, tracks } = this.#bound.get(layer.clip)!;
    const { weight } = layer;
    const pose = this.#pose;
    for (let i = 0; i < cursors.length; i++) cursors[i].moveTo(layer);
    for (let i = 0; i < tracks.length; i++) {
      const { channel, cursor, values, interpolate } = tracks[i];
      if (channel.pose !== pose) {
        channel.pose = pose;
        channel.weight = weight;
        interpolate(channel.value, values, cursor);
      } else {
        const sample = (this.#samples[channel.value.length] ??= [...channel.value]);
        interpolate(sample, values, cursor);
        channel.weight += weight;
        this.#share[0] = weight / channel.weight;
        blend(channel, sample, this.#share);
      }
      channel.commit();
    }
  }

  #fillWithRest(layer: Layer): void {
    const { tracks } = this.#bound.get(layer.clip)!;
    for (let i = 0; i < tracks.length; i++) {
      const { channel } = tracks[i];
      // The two weights of a cross-fade sum to 1 only up to rounding.
      if (channel.weight > 1 - 1e-9) continue;
      this.#share[0] = 1 - channel.weight;
      channel.weight = 1;
      blend(channel, channel.rest, this.#share);
      channel.commit();
    }
  }

  #bind(clip: Clip): BoundClip {
    const cursors = new Map<Float32Array, KeyCursor>();
    const tracks: BoundTrack[] = [];
    for (const { target, interpolation, times, values } of clip.tracks) {
      const channel = this.#channelFor(target);
      const valueCount = times.length * (interpolation === 'cubic' ? 3 : 1);
      if (!channel || values.length !== valueCount * channel.value.length) continue;
      const cursor = cursors.get(times) ?? new KeyCursor(times);
      cursors.set(times, cursor);
      const interpolate = INTERPOLATIONS[channel.type][interpolation];
      tracks.push({ channel, cursor, values, interpolate });
    }
    const bound = { cursors: [...cursors.values()], tracks, ...batchRotations(tracks), pose: 0 };
    this.#bound.set(clip, bound);
    return bound;
  }

  #channelFor(target: TrackTarget): Channel | undefined {
    const key = propertyKeyOf(target);
    const byIndex = this.#channels.get(key) ?? [];
    this.#channels.set(key, byIndex);
    return (byIndex[target.index] ??= createChannel(this.model, target));
  }
}
