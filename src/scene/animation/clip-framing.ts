import { vec3 } from 'gl-matrix';
import { centerOf, isEmpty, type Bounds } from '../../geometry/bounds.js';
import {
  animatedParts,
  copiesOf,
  framedParts,
  partsToFrame,
  type FramedPart,
} from '../framed-parts.js';
import type { Model } from '../model.js';
import type { SceneNode } from '../node.js';
import { roughBounds } from '../rough-bounds.js';
import { POSITION, ROTATION, SCALE, VERSION } from '../transform-store.js';
import type { Layer } from './mixer.js';
import { tellingTimes } from './telling-times.js';

/** A clip is framed in place of the pose at rest if it gets this many times as large, or as far out. */
const MOST_GROWTH = 2.5;
const MOST_REACH = 4;
/** How many poses are tried: as many as add up to this many nodes and copies, within limits. */
const WORK = 50_000;
const FEWEST_POSES = 3;
const MOST_POSES = 32;

/** What framing needs of an animator. */
interface Player {
  layers(): Layer[];
  /** Whether the layers will move on, or only their present time is to be seen. */
  plays(asPosed: boolean): boolean;
  /** Poses the model by other layers, or without any, by its own again. */
  show(layers?: Layer[]): void;
}

function reachOf({ min, max }: Bounds, center: Readonly<vec3>): number {
  return Math.hypot(
    ...min.map((low, axis) => Math.max(center[axis] - low, max[axis] - center[axis])),
  );
}

function outgrows(pose: Bounds, rest: Bounds): boolean {
  if (isEmpty(pose) || isEmpty(rest)) return !isEmpty(pose);
  const center = centerOf(rest);
  const radius = reachOf(rest, center);
  return (
    reachOf(pose, centerOf(pose)) > MOST_GROWTH * radius ||
    reachOf(pose, center) > MOST_REACH * radius
  );
}

/** Returns a function that puts back what posing has changed since. */
function remember(node: SceneNode): () => void {
  const { numbers, offset, visible } = node;
  const record = numbers.slice(offset, offset + VERSION);
  const weights = [...node.morphWeights];
  return () => {
    node.visible = visible;
    const moved = record.some((value, i) => i >= POSITION && value !== numbers[offset + i]);
    if (!moved && weights.every((weight, i) => weight === node.morphWeights[i])) return;
    Object.assign(node.position, record.subarray(POSITION, ROTATION));
    Object.assign(node.rotation, record.subarray(ROTATION, SCALE));
    Object.assign(node.scale, record.subarray(SCALE));
    Object.assign(node.morphWeights, weights);
    node.invalidate();
  };
}

/** Chooses the poses by which an animated model is framed, whatever moment its clips have reached. */
export class ClipFraming {
  /** Whether the clips, and not the pose at rest, were framed last time. */
  #outgrown = false;

  constructor(
    private readonly model: Model,
    private readonly player: Player,
  ) {
    animatedParts.set(model.root, (asPosed) => {
      const choice = this.#choose(asPosed);
      this.#outgrown = !!choice?.outgrown;
      return asPosed && !this.#outgrown ? undefined : choice?.parts;
    });
  }

  /** Whether a change of clips calls for framing again. Among ordinary clips, it does not. */
  get isAffected(): boolean {
    return this.#outgrown || !!this.#choose(false)?.outgrown;
  }

  #choose(asPosed: boolean): { parts: FramedPart[]; outgrown: boolean } | undefined {
    const { model, player } = this;
    const layers = player.layers();
    if (layers.length === 0) return undefined;
    const plays = player.plays(asPosed);
    // A script may have moved what a paused clip had placed.
    const memories = plays ? [] : model.nodes.map(remember);

    player.show([]);
    const rest = partsToFrame(model.root, asPosed);
    const poses = (plays ? this.#samplesOf(layers, rest) : [layers]).map((sample) => {
      player.show(sample);
      return framedParts(model.root);
    });
    player.show();
    for (const restore of memories) restore();
    model.root.update();

    const restBounds = roughBounds(rest);
    const outgrown = poses.some((parts) => outgrows(roughBounds(parts), restBounds));
    return { parts: outgrown ? poses.flat() : rest, outgrown };
  }

  #samplesOf(layers: Layer[], parts: FramedPart[]): Layer[][] {
    const work = parts.reduce((sum, part) => sum + copiesOf(part), this.model.nodes.length);
    const count = Math.max(Math.min(Math.floor(WORK / work), MOST_POSES), FEWEST_POSES);
    const clips = layers.map(({ clip }) => clip);
    return tellingTimes(clips, count).map((time) =>
      layers.map(({ clip, weight }) => {
        const within = time > clip.duration ? time % clip.duration || 0 : time;
        return { clip, weight, time: within };
      }),
    );
  }
}
