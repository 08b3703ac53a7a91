import type { Vec3 } from '../../../base/vectors.js';
import type { Attribute } from '../attribute.js';
import { asNumbers, tupleAt, type Numbers } from '../layer.js';
import type { Timeline } from './timeline.js';
import { addTrack, keysIn, TRS_PROPERTIES, unitQuaternion, type Keys, type Trs } from './trs.js';

/** The positions, rotations and scales of a skeleton's joints, or of an instancer's instances. */
export class PoseArrays {
  readonly #atRest: (Numbers | undefined)[];
  readonly #keys: Keys[];

  constructor(
    attributes: (Attribute | undefined)[],
    restTime: number,
    private readonly timeline: Timeline,
  ) {
    this.#atRest = attributes.map((attribute) => asNumbers(attribute?.at(restTime)));
    this.#keys = attributes.map((attribute) => keysIn(attribute, timeline));
  }

  get moves(): boolean {
    return this.#keys.some(({ times }) => times.length > 0);
  }

  restOf(index: number, fallback: Trs): Trs {
    const [positions, rotations, scales] = this.#atRest;
    return {
      position: (tupleAt(positions, index, 3) ?? fallback.position) as Vec3,
      rotation: unitQuaternion(tupleAt(rotations, index, 4) ?? fallback.rotation),
      scale: (tupleAt(scales, index, 3) ?? fallback.scale) as Vec3,
    };
  }

  addTracks(index: number, node: number, rest: Trs): void {
    TRS_PROPERTIES.forEach((property, at) =>
      addTrack(this.timeline, node, property, this.#keys[at], index, rest[property]),
    );
  }
}
