import type { Sliced } from '../../../base/sliced.js';
import { Mixer } from '../../../scene/animation/mixer.js';
import { Model } from '../../../scene/model.js';
import { POSITION, VERSION } from '../../../scene/transform-store.js';
import type { Capture } from '../../export/capture.js';

export const FRAMES_PER_SECOND = 30;
/** Two minutes. A longer clip is sampled more thinly. */
const MOST_STEPS = 3600;
/** A position, a rotation and a scale. */
export const POSE_LENGTH = VERSION - POSITION;

/** USD has one timeline and no splines, so the clips that are playing are sampled together. */
export interface Timeline {
  /** In frames. Empty if nothing plays. */
  times: Float64Array;
  /** By node, a pose for each time. */
  poses: Map<number, Float64Array>;
  /** By node, its morph weights at each time. */
  weights: Map<number, number[][]>;
}

export function* sampleTimeline(data: Capture): Sliced<Timeline> {
  const { playing, nodes } = data;
  const seconds = Math.max(0, ...playing.map(({ clip }) => clip.duration));
  const steps = Math.min(Math.ceil(seconds * FRAMES_PER_SECOND), MOST_STEPS);
  const times = new Float64Array(steps && steps + 1).map(
    (_, step) => (seconds * FRAMES_PER_SECOND * step) / steps,
  );
  const timeline: Timeline = { times, poses: new Map(), weights: new Map() };
  if (steps === 0) return timeline;
  const { poses, weights } = timeline;
  for (const { target } of playing.flatMap(({ clip }) => clip.tracks)) {
    const isNode = target.kind === 'node';
    if (target.kind === 'morphWeight' || (isNode && target.property === 'morphWeights')) {
      if (nodes[target.index].morphWeights) weights.set(target.index, []);
    } else if (isNode && target.property !== 'visible' && !poses.has(target.index)) {
      poses.set(target.index, new Float64Array(times.length * POSE_LENGTH));
    }
  }

  const model = new Model(data);
  const mixer = new Mixer(model);
  for (let step = 0; step <= steps; step++) {
    const time = (seconds * step) / steps;
    // A shorter clip starts again.
    mixer.apply(
      playing.map(({ clip, weight }) => ({
        clip,
        weight,
        time: clip.duration > 0 && clip.duration < seconds ? time % clip.duration : time,
      })),
    );
    for (const [index, samples] of poses) {
      const { numbers, offset } = model.nodes[index];
      samples.set(numbers.subarray(offset + POSITION, offset + VERSION), step * POSE_LENGTH);
    }
    for (const [index, samples] of weights) samples.push([...model.nodes[index].morphWeights]);
    yield;
  }
  return timeline;
}
