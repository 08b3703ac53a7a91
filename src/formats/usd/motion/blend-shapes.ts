// Blend shapes become morph targets, and so does each of their in-between shapes.
import type { MorphTarget } from '../../../geometry/mesh.js';
import type { NodeData } from '../../../scene/model-data.js';
import type { Reading } from '../../reading.js';
import { gatherByPoint, type Sources } from '../geometry/assembler.js';
import { allFinite } from '../geometry/primvars.js';
import { asNumber, asNumbers, asTexts, type Numbers } from '../layer.js';
import type { Prim } from '../stage.js';
import type { Timeline } from './timeline.js';

export interface MorphShape {
  name: string;
  /** The animated weight that drives it. */
  channel: string;
  /** The channel's weight at which it is whole, and all of the channel's such weights, with 0. */
  peak: number;
  peaks: number[];
  offsets: Numbers;
  normalOffsets?: Numbers;
  /** The points that the offsets are for, unless they are for all. */
  points?: Numbers;
}

function shapesOf(target: Prim, channel: string): MorphShape[] {
  const numbers = (name: string): Numbers | undefined => {
    const values = asNumbers(target.value(name));
    return values?.length && allFinite(values) ? values : undefined;
  };
  const peaks = [0, 1];
  const common = { channel, peaks, points: numbers('pointIndices') };
  const [offsets = [], normalOffsets] = ['offsets', 'normalOffsets'].map(numbers);
  const shapes = [{ ...common, name: channel, peak: 1, offsets, normalOffsets }];
  for (const property of target.namesOf('properties')) {
    const name = /^inbetweens:([^:]+)$/.exec(property)?.[1];
    const peak = name ? asNumber(target.metadata('weight', property)) : undefined;
    if (peak === undefined || peaks.includes(peak)) continue;
    peaks.push(peak);
    const [offsets = [], normalOffsets] = [property, `${property}:normalOffsets`].map(numbers);
    shapes.push({ ...common, name: `${channel}:${name}`, peak, offsets, normalOffsets });
  }
  peaks.sort((a, b) => a - b);
  return shapes;
}

export function readBlendShapes(prim: Prim): MorphShape[] {
  const channels = asTexts(prim.value('skel:blendShapes'));
  return prim.paths('skel:blendShapeTargets').flatMap((path, index) => {
    const target = prim.find(path);
    return target && index < channels.length ? shapesOf(target, channels[index]) : [];
  });
}

export function morphTargetsOf(
  shapes: MorphShape[],
  pointCount: number,
  sources: Sources,
  hasNormals: boolean,
  reading: Reading,
): MorphTarget[] {
  const dense = new Float32Array(pointCount * 3);
  const spread = (offsets: Numbers, points?: Numbers): Float32Array => {
    reading.reserve(sources.points.length * 12);
    dense.fill(0);
    for (let at = 0; at < offsets.length; at++) {
      dense[points ? points[Math.floor(at / 3)] * 3 + (at % 3) : at] = offsets[at];
    }
    return gatherByPoint(dense, sources, new Float32Array(sources.points.length * 3));
  };
  const withNormals =
    hasNormals && shapes.some(({ normalOffsets }) => normalOffsets?.some(Boolean));
  return shapes.map(({ offsets, normalOffsets = [], points }) => ({
    position: spread(offsets, points),
    ...(withNormals && { normal: spread(normalOffsets, points) }),
  }));
}

/** A channel blends the two shapes on either side of its weight, or the outermost two. */
function shareOf({ peak, peaks }: MorphShape, weight: number): number {
  let upper = 1;
  while (upper < peaks.length - 1 && peaks[upper] < weight) upper++;
  const share = (weight - peaks[upper - 1]) / (peaks[upper] - peaks[upper - 1]);
  return peak === peaks[upper] ? share : peak === peaks[upper - 1] ? 1 - share : 0;
}

/** Gives a node the weights of a SkelAnimation, at rest and over time. */
export function animateBlendShapes(
  shapes: MorphShape[],
  animation: Prim,
  [node, index]: [NodeData, number],
  timeline: Timeline,
): void {
  const attribute = animation.attribute('blendShapeWeights');
  if (!attribute) return;
  const channels = asTexts(animation.value('blendShapes'));
  const places = shapes.map(({ channel }) => channels.indexOf(channel));
  const channelsAt = (time: number): number[] => {
    const weights = asNumbers(attribute.at(time));
    return places.map((place) => asNumber(weights?.[place]) ?? 0);
  };
  const sharesAt = (time: number): number[] =>
    channelsAt(time).map((weight, shape) => shareOf(shapes[shape], weight));
  node.morphWeights = sharesAt(animation.stage.restTime);

  // A share turns wherever its channel passes an in-between.
  const keys = timeline.keysFor(attribute.times);
  const times = new Set(keys);
  const hasInbetweens = shapes.some(({ peaks }) => peaks.length > 2);
  for (let key = 1; hasInbetweens && key < keys.length; key++) {
    const [start, end] = [keys[key - 1], keys[key]];
    const [from, to] = [channelsAt(start), channelsAt(end)];
    shapes.forEach(({ peak, peaks }, shape) => {
      for (const weight of peak === 1 ? peaks : []) {
        const share = (weight - from[shape]) / (to[shape] - from[shape]);
        if (share > 0 && share < 1) times.add(start + (end - start) * share);
      }
    });
  }
  const sorted = [...times].sort((a, b) => a - b);
  animation.stage.reading.check('maxDecodedBytes', sorted.length * shapes.length * 8);
  timeline.add(
    index,
    'morphWeights',
    sorted,
    new Float32Array(sorted.flatMap(sharesAt)),
    node.morphWeights,
  );
}
