import { mat4 } from 'gl-matrix';
import { identityMatrix } from '../../base/vectors.js';
import { asNumbers, type Numbers } from './layer.js';
import { PoseArrays } from './motion/pose-arrays.js';
import type { Timeline } from './motion/timeline.js';
import { identityTrs, matrixOf } from './motion/trs.js';
import type { Prim } from './stage.js';

/** Each of `inner` within each of `outer`, sixteen numbers for each. */
export function nestCopies(prim: Prim, outer: Numbers | undefined, inner: Numbers): Float32Array {
  outer ??= identityMatrix();
  const length = (outer.length * inner.length) / 16;
  prim.stage.reading.reserve(length * 4);
  const copies = new Float32Array(length);
  const [a, b] = [identityMatrix(), identityMatrix()];
  for (let from = 0, to = 0; from < outer.length; from += 16) {
    for (let i = 0; i < 16; i++) a[i] = outer[from + i];
    for (let at = 0; at < inner.length; at += 16, to += 16) {
      for (let i = 0; i < 16; i++) b[i] = inner[at + i];
      mat4.multiply(b, a, b);
      for (let i = 0; i < 16; i++) copies[to + i] = b[i];
    }
  }
  return copies;
}

/** Whether nothing at or below a prim needs a node of its own for each copy. */
function isStill(prim: Prim): boolean {
  if (prim.type === 'Skeleton') return false;
  for (const name of prim.namesOf('properties')) {
    const moves = /^(xformOp:|visibility$|positions$|orientationsf?$|scales$)/.test(name);
    if (moves && prim.attribute(name)?.times.length) return false;
  }
  return [...prim.children.values()].every(isStill);
}

export class PointInstancer {
  /** Each prototype, with the instances of it that are shown. */
  readonly groups: { prototype: Prim; instances: number[] }[];
  readonly poses: PoseArrays;

  constructor(
    private readonly prim: Prim,
    timeline: Timeline,
  ) {
    const rotations = prim.attribute('orientationsf') ?? prim.attribute('orientations');
    const attributes = [prim.attribute('positions'), rotations, prim.attribute('scales')];
    this.poses = new PoseArrays(attributes, prim.stage.restTime, timeline);
    const groups = prim.paths('prototypes').map((path) => {
      const prototype = prim.find(path);
      return prototype && { prototype, instances: [] as number[] };
    });
    const [kinds = [], ids, invisible = []] = ['protoIndices', 'ids', 'invisibleIds'].map((name) =>
      asNumbers(prim.value(name)),
    );
    const hidden = new Set([...invisible, ...prim.listMetadata('inactiveIds')]);
    for (let instance = 0; instance < kinds.length; instance++) {
      const group = groups[kinds[instance]];
      if (!group) prim.warn('an instance names a prototype that is not there');
      else if (!hidden.has(ids?.[instance] ?? instance)) group.instances.push(instance);
    }
    this.groups = groups.filter((group) => !!group).filter(({ instances }) => instances.length > 0);
  }

  /** Whether all the copies of a prototype can be drawn from one list of matrices. */
  isStill(prototype: Prim): boolean {
    return !this.poses.moves && isStill(prototype);
  }

  matricesOf(instances: number[]): Float32Array {
    this.prim.stage.reading.reserve(instances.length * 64);
    const matrices = new Float32Array(instances.length * 16);
    const fallback = identityTrs();
    instances.forEach((instance, index) =>
      matrices.set(matrixOf(this.poses.restOf(instance, fallback)), index * 16),
    );
    return matrices;
  }
}
