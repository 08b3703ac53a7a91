import { entryOf } from '../../base/maps.js';
import type { Clip, Track, TrackTarget } from '../model-data.js';
import type { Model } from '../model.js';
import { createChannel, propertyKeyOf, type Channel } from './channel.js';
import { cubic, linear, step, type Interpolate } from './interpolation.js';
import { KeyCursor } from './key-cursor.js';
import { MovedNodes } from './moved-nodes.js';
import {
  FULL_WEIGHT,
  TRANSFORM_PROPERTIES,
  TransformTracks,
  type TransformProperty,
} from './transform-tracks.js';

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
  transforms: TransformTracks[];
  moved: MovedNodes;
  /** Those that drive anything but a transform. */
  tracks: BoundTrack[];
  /** The pose that this clip last had a part in. */
  pose: number;
}

const INTERPOLATIONS = {
  numbers: { step, linear, cubic },
  switch: { step, linear: step, cubic },
};

/** Moves a channel towards `other`. The share comes in an array so that it is not boxed. */
function blend(channel: Channel, other: readonly number[], share: Float64Array): void {
  const { type, value } = channel;
  if (type === 'switch') value[0] = share[0] >= 0.5 ? other[0] : value[0];
  else for (let i = 0; i < value.length; i++) value[i] += (other[i] - value[i]) * share[0];
}

function transformPropertyOf(target: TrackTarget): TransformProperty | undefined {
  if (target.kind !== 'node' || !(target.property in TRANSFORM_PROPERTIES)) return;
  return target.property as TransformProperty;
}

function holdsValuesOfSize({ interpolation, times, values }: Track, size: number): boolean {
  return values.length === times.length * (interpolation === 'cubic' ? 3 : 1) * size;
}

function clearWeights(weights: Float64Array): void {
  weights.fill(0);
}

/**
 * Writes layers into a model. A property gets the weighted mean of the layers that drive it, and
 * its rest value makes up whatever their weights lack of 1.
 */
export class Mixer {
  readonly #channels = new Map<string, (Channel | undefined)[]>();
  readonly #bound = new Map<Clip, BoundClip>();
  /** For each node, the weight that a property has had in the present pose. */
  readonly #nodeWeights = new Map<TransformProperty, Float64Array>();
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
      bound.moved.announce();
    }
    this.#restoreDropped();
    if (layers.length === 1 && layers[0].weight === 1) return this.#sampleAlone(layers[0]);
    this.#nodeWeights.forEach(clearWeights);
    for (let i = 0; i < layers.length; i++) if (layers[i].weight > 0) this.#sample(layers[i]);
    for (let i = 0; i < layers.length; i++) {
      if (layers[i].weight > 0 && layers[i].weight < 1) this.#fillWithRest(layers[i]);
    }
  }

  #restoreDropped(): void {
    const shown = this.#shown;
    for (let i = shown.length - 1; i >= 0; i--) {
      if (shown[i].pose === this.#pose) continue;
      shown[i].moved.announce();
      for (const transform of shown[i].transforms) transform.restore();
      for (const { channel } of shown[i].tracks) {
        channel.rest.forEach((rest, component) => (channel.value[component] = rest));
        channel.commit();
      }
      shown[i].pose = 0;
      shown.splice(i, 1);
    }
  }

  #sampleAlone(layer: Layer): void {
    const { cursors, transforms, tracks } = this.#bound.get(layer.clip)!;
    for (let i = 0; i < cursors.length; i++) cursors[i].moveTo(layer);
    for (let i = 0; i < transforms.length; i++) transforms[i].write();
    for (let i = 0; i < tracks.length; i++) {
      const { channel, cursor, values, interpolate } = tracks[i];
      interpolate(channel.value, values, cursor);
      channel.commit();
    }
  }

  /** The first layer to reach a channel writes straight into it, and later ones blend. */
  #sample(layer: Layer): void {
    const { cursors, transforms, tracks } = this.#bound.get(layer.clip)!;
    const { weight } = layer;
    const pose = this.#pose;
    for (let i = 0; i < cursors.length; i++) cursors[i].moveTo(layer);
    for (let i = 0; i < transforms.length; i++) transforms[i].blend(layer);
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
    const { transforms, tracks } = this.#bound.get(layer.clip)!;
    for (let i = 0; i < transforms.length; i++) transforms[i].fillWithRest();
    for (let i = 0; i < tracks.length; i++) {
      const { channel } = tracks[i];
      if (channel.weight > FULL_WEIGHT) continue;
      this.#share[0] = 1 - channel.weight;
      channel.weight = 1;
      blend(channel, channel.rest, this.#share);
      channel.commit();
    }
  }

  #bind(clip: Clip): BoundClip {
    const { model } = this;
    const cursors = new Map<Float32Array, KeyCursor>();
    const cursorOf = ({ times }: Track): KeyCursor =>
      entryOf(cursors, times, () => new KeyCursor(times));
    const byProperty = new Map<TransformProperty, Map<KeyCursor, Track[]>>();
    const tracks: BoundTrack[] = [];
    for (const track of clip.tracks) {
      const property = transformPropertyOf(track.target);
      if (property) {
        if (!holdsValuesOfSize(track, TRANSFORM_PROPERTIES[property].unmoved.length)) continue;
        const byCursor = entryOf(byProperty, property, () => new Map<KeyCursor, Track[]>());
        entryOf(byCursor, cursorOf(track), () => []).push(track);
        continue;
      }
      const channel = this.#channelFor(track.target);
      if (!channel || !holdsValuesOfSize(track, channel.value.length)) continue;
      const interpolate = INTERPOLATIONS[channel.type][track.interpolation];
      tracks.push({ channel, cursor: cursorOf(track), values: track.values, interpolate });
    }
    const transforms = [...byProperty].map(([property, byCursor]) => {
      const weights = entryOf(
        this.#nodeWeights,
        property,
        () => new Float64Array(model.nodes.length),
      );
      return new TransformTracks(model, property, byCursor, weights);
    });
    const moved = new MovedNodes(new Set(transforms.flatMap(({ nodes }) => nodes)));
    const bound = { cursors: [...cursors.values()], transforms, moved, tracks, pose: 0 };
    this.#bound.set(clip, bound);
    return bound;
  }

  #channelFor(target: TrackTarget): Channel | undefined {
    const byIndex = entryOf(this.#channels, propertyKeyOf(target), () => []);
    return (byIndex[target.index] ??= createChannel(this.model, target));
  }
}
