import { Animator } from './animation/animator.js';
import {
  illuminanceAt,
  placeLight,
  sampleSurfaces,
  type PlacedLight,
  type SurfaceSample,
} from './illuminance.js';
import type { Material } from './material.js';
import type { Clip, Track } from './model-data.js';
import { Model } from './model.js';
import type { SceneNode } from './node.js';

/** At this many times white, tone mapping leaves little of any colour. */
const BURNT_RADIANCE = 8;
/** Less than this hardly shows beside the environment's light. */
const LIT_RADIANCE = 0.1;
/** A model is burnt out when this much of its lit area is, and this much of its whole area. */
const SHARE_OF_LIT = 0.1;
const SHARE_OF_ALL = 0.01;
/** What the brightest surfaces are dimmed to: a key light that leaves room for the environment. */
const TARGET_LUX = 2;

/** What a map is taken to multiply its factor by, since images are not read here. */
const TYPICAL_COLOR = 0.3;
const TYPICAL_MASK = 0.5;
/** Stands for the highlights of black, metal and glass. */
const LEAST_REFLECTANCE = 0.1;

/** Samples at each moment, within a bound on samples times lamps times moments. */
const MOST_SAMPLES = 2048;
const FEWEST_SAMPLES = 128;
const MOST_WORK = 200_000;
const STEPS_PER_CLIP = 8;
const MOST_MOMENTS = 32;

interface Moment {
  lights: PlacedLight[];
  samples: SurfaceSample[];
}

interface Reading {
  area: number;
  lux: number;
  radiance: number;
}

function reflectanceOf({ baseColor, metallic, transmission, textures }: Material): number {
  const color = Math.max(...baseColor.slice(0, 3)) * (textures.baseColor ? TYPICAL_COLOR : 1);
  const metal = metallic * (textures.metallicRoughness ? TYPICAL_MASK : 1);
  const glass = transmission * (textures.transmission ? TYPICAL_MASK : 1);
  return Math.max(color * (1 - metal) * (1 - glass), LEAST_REFLECTANCE);
}

/** The value that the brightest `share` of the area reaches. */
function brightest(readings: Reading[], key: 'lux' | 'radiance', share: number): number {
  let left = share * readings.reduce((sum, { area }) => sum + area, 0);
  const sorted = [...readings].sort((a, b) => b[key] - a[key]);
  return sorted.find(({ area }) => (left -= area) <= 0)?.[key] ?? 0;
}

function read({ lights, samples }: Moment, scale: number): Reading[] {
  if (samples.length === 0) {
    // A file of lamps alone is meant for a pale subject at its origin.
    const lux = illuminanceAt({ position: [0, 0, 0] }, lights, scale);
    return [{ area: 1, lux, radiance: lux / Math.PI }];
  }
  return samples.map((sample) => {
    const { area, material } = sample;
    const lux = illuminanceAt(sample, lights, scale);
    return { area, lux, radiance: (lux * reflectanceOf(material)) / Math.PI };
  });
}

function timeOfPeak({ times, values, interpolation }: Track): number {
  const size = values.length / times.length;
  const tangent = interpolation === 'cubic' ? size / 3 : 0;
  const levels = times.map((_, key) =>
    Math.max(...values.subarray(key * size + tangent, (key + 1) * size - tangent)),
  );
  return times[levels.reduce((best, level, key) => (level > levels[best] ? key : best), 0)];
}

/** The times at which to look at a clip; none if it leaves the lamps alone. */
function timesOf({ tracks, duration }: Clip, model: Model): number[] {
  const carriers = new Set<SceneNode>();
  for (const lamp of model.nodes.filter(({ light }) => light)) {
    for (let node: SceneNode | null = lamp; node; node = node.parent) carriers.add(node);
  }
  const peaks = tracks
    .filter(
      ({ target: { kind, index } }) =>
        kind === 'light' || (kind === 'node' && carriers.has(model.nodes[index])),
    )
    .map(timeOfPeak);
  if (peaks.length === 0) return [];
  const steps = Array.from(
    { length: STEPS_PER_CLIP + 1 },
    (_, i) => (duration * i) / STEPS_PER_CLIP,
  );
  return [...new Set([...peaks, ...steps])];
}

/** Poses a model of its own: at rest, and through each clip that moves or changes a lamp. */
function survey(shown: Model): Moment[] {
  const { data } = shown;
  // The chosen scene is the largest whose nodes are all shown.
  const sizes = data.scenes.map(({ nodes }) =>
    nodes.every((index) => shown.inScene(index)) ? nodes.length : -1,
  );
  const scene = sizes.indexOf(Math.max(...sizes));
  const model = new Model(data, scene);
  const poses = data.clips
    .flatMap((clip, index) => timesOf(clip, model).map((time, rank) => ({ index, time, rank })))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_MOMENTS);
  const lamps = model.nodes.filter(({ light }) => light);
  const affordable = MOST_WORK / lamps.length / (poses.length + 1);
  const budget = Math.max(Math.min(affordable, MOST_SAMPLES), FEWEST_SAMPLES);
  const look = (): Moment => {
    model.root.update();
    const lights = lamps.filter(({ worldVisible }) => worldVisible).map(placeLight);
    return { lights, samples: sampleSurfaces(model.root, budget) };
  };
  const moments = [look()];
  const animator = poses.length > 0 ? new Animator(model) : undefined;
  for (const { index, time } of poses) {
    animator!.select(animator!.names[index]);
    animator!.currentTime = time;
    moments.push(look());
  }
  return moments;
}

/**
 * Looks at how a file's lamps light its surfaces. The function that it returns gives, for the scale
 * at which the model is shown, the one factor that keeps them from burning it out: 1 if they do not.
 */
export function measureGlare(model: Model): (scale: number) => number {
  const moments = survey(model);
  return (scale) => {
    let gain = 1;
    for (const moment of moments) {
      const all = read(moment, scale);
      const lit = all.filter(({ radiance }) => radiance > LIT_RADIANCE);
      const radiance = Math.min(
        brightest(lit, 'radiance', SHARE_OF_LIT),
        brightest(all, 'radiance', SHARE_OF_ALL),
      );
      if (radiance <= BURNT_RADIANCE) continue;
      gain = Math.min(gain, TARGET_LUX / brightest(all, 'lux', SHARE_OF_ALL));
    }
    return gain;
  };
}
