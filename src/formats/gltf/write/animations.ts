import type { Sliced } from '../../../base/sliced.js';
import type { Track, TrackTarget } from '../../../scene/model-data.js';
import { CAMERA_PATHS, LIGHT_PATHS, NODE_PATHS } from '../extensions/animation-pointer.js';
import { extensionOf, type Json } from '../schema.js';
import type { GltfDocument } from './document.js';
import { propertyPath, slotPath } from './materials.js';
import { LIGHTS } from './nodes.js';
import { risingTimes, unitRotations } from './valid-values.js';

/** A property in glTF's object model: `path` within item `index` of `list`. */
interface Address {
  list: string;
  index: number;
  path: string[];
  /** The numbers in one value. */
  width: number;
}

const INTERPOLATIONS = { step: 'STEP', linear: undefined, cubic: 'CUBICSPLINE' };
const LIGHT_LIST = `extensions/${LIGHTS}/lights`;

/** Undefined for what the file does not hold. */
function addressOf(
  document: GltfDocument,
  target: TrackTarget,
  lightIndices: number[],
): Address | undefined {
  const { materials, cameras, lights } = document.data;
  const { index } = target;
  const at = (list: string, path: string[] | undefined, width = 1): Address | undefined =>
    path && { list, index: list === LIGHT_LIST ? lightIndices[index] : index, path, width };
  const weightCount = (): number =>
    (document.list('nodes')[index].weights as number[] | undefined)?.length ?? 0;
  switch (target.kind) {
    case 'node': {
      const row = [...NODE_PATHS].find(([, [property]]) => property === target.property);
      if (row) return at('nodes', row[0].split('/'), row[1][1]);
      return weightCount() ? at('nodes', ['weights'], weightCount()) : undefined;
    }
    case 'morphWeight':
      if (target.morphTarget >= weightCount()) return undefined;
      return at('nodes', ['weights', `${target.morphTarget}`]);
    case 'material': {
      const width = [materials[index][target.property]].flat().length;
      return at('materials', propertyPath(materials[index], target.property), width);
    }
    case 'texture': {
      const { slot, property } = target;
      const transform = ['extensions', 'KHR_texture_transform', property];
      const path = slotPath(materials[index], slot)?.concat(transform);
      return at('materials', path, property === 'rotation' ? 1 : 2);
    }
    case 'light': {
      const [path] = [...LIGHT_PATHS].find(([, property]) => property === target.property)!;
      if (lightIndices[index] < 0) return undefined;
      if (path.startsWith('spot') && lights[index].type !== 'spot') return undefined;
      return at(LIGHT_LIST, path.split('/'), path === 'color' ? 3 : 1);
    }
    case 'camera': {
      const { type } = cameras[index].lens;
      const row = [...CAMERA_PATHS].find(
        ([path, property]) => property === target.property && path.startsWith(type),
      );
      return at('cameras', row?.[0].split('/'));
    }
  }
}

function writeTarget(document: GltfDocument, { list, index, path }: Address): Json {
  if (list === 'nodes' && path.length === 1) return { node: index, path: path[0] };
  const items =
    list === LIGHT_LIST ? extensionOf(document.json, LIGHTS)!.lights : document.json[list];
  // A pointer may name a value that is left at its default, but not one whose object is missing.
  document.objectAt((items as Json[])[index], path.slice(0, -1));
  const json: Json = { path: 'pointer' };
  document.extend(json, 'KHR_animation_pointer', {
    pointer: `/${list}/${index}/${path.join('/')}`,
  });
  return json;
}

function writeSampler(document: GltfDocument, track: Track, { list, path, width }: Address): Json {
  let { interpolation, values } = track;
  const { times } = track;
  const field = list === 'nodes' ? path.at(-1) : '';
  // A spline needs two keys, and a switch has only steps.
  if (interpolation === 'cubic' && (times.length === 1 || field === 'visible')) {
    values = values.filter((_, at) => Math.floor(at / width) % 3 === 1);
    interpolation = 'step';
  }
  const cubic = interpolation === 'cubic';
  const output = document.once(`keys of ${field} ${width} ${cubic}`, values, () => {
    if (field === 'visible')
      return document.addAccessor(
        Uint8Array.from(values, (on) => +!!on),
        1,
      );
    if (field === 'rotation') values = unitRotations(values, cubic ? 4 : 0, cubic ? 12 : 4);
    return document.addAccessor(values, field === 'weights' ? 1 : width);
  });
  const input = document.once('times', times, () =>
    document.addAccessor(risingTimes(times), 1, { ranged: true }),
  );
  return {
    input,
    output,
    interpolation: INTERPOLATIONS[field === 'visible' ? 'step' : interpolation],
  };
}

/** A glTF clip ends with its last key, where a USD one may go on at rest. */
function heldUntil(duration: number, track: Track, width: number): Track {
  const { times, values, interpolation } = track;
  const cubic = interpolation === 'cubic';
  const held = new Float32Array(values.length + (cubic ? 3 : 1) * width);
  // The tangents between the last two keys stay at 0.
  const end = values.length - (cubic ? width : 0);
  held.set(values.subarray(0, end));
  held.set(values.subarray(end - width, end), values.length + (cubic ? width : 0));
  return { ...track, times: Float32Array.from([...times, duration]), values: held };
}

export function* writeAnimations(document: GltfDocument, lightIndices: number[]): Sliced {
  for (const clip of document.data.clips) {
    // Of two tracks for one property, the later one shows.
    const tracks = new Map<string, [Track, Address]>();
    for (const track of clip.tracks) {
      const address = addressOf(document, track.target, lightIndices);
      const valueCount = track.times.length * (track.interpolation === 'cubic' ? 3 : 1);
      if (!address || track.values.length !== valueCount * address.width) continue;
      tracks.set(`${address.list} ${address.index} ${address.path}`, [track, address]);
    }
    const written = [...tracks.values()];
    if (
      written.length > 0 &&
      written.every(([{ times }]) => times.at(-1)! < Math.fround(clip.duration))
    ) {
      written[0][0] = heldUntil(clip.duration, written[0][0], written[0][1].width);
    }
    const [channels, samplers]: Json[][] = [[], []];
    for (const [track, address] of written) {
      channels.push({ sampler: samplers.length, target: writeTarget(document, address) });
      samplers.push(writeSampler(document, track, address));
      yield;
    }
    if (tracks.size > 0)
      document.add('animations', document.describe({ channels, samplers }, clip));
  }
}
