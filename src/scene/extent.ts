import { lazy } from '../base/lazy.js';
import { identityMatrix, type Matrix, type Vec3 } from '../base/vectors.js';
import {
  clearBounds,
  emptyBounds,
  includeBlended,
  includeTransformed,
  type Bounds,
} from '../geometry/bounds.js';
import type { Mesh } from '../geometry/mesh.js';
import { copiesOf, framedParts, matrixOfCopy, type FramedPart } from './framed-parts.js';
import type { SceneNode } from './node.js';
import { applyPose } from './pose.js';

export type Positions = Float32Array | Float64Array;

interface Source {
  part: FramedPart;
  /** The index of this part's first copy among all copies. */
  first: number;
  /** The vertices of its only copy, once they have been skinned or morphed. */
  posed?: WeakRef<Positions>;
}

/** Raises `best` by the vertices under the matrix. */
export type Scan = (positions: Positions, matrix: Matrix, best: number, copy: number) => number;

const IDENTITY = identityMatrix();
const ALL_AXES = 0b111;

/** A box that promises less than this gain, in proportion, is not worth reading its vertices. */
const NEGLIGIBLE = 1e-7;
const QUERIES_WITHOUT_RUNS = 4;

let vertexRuns: typeof import('./vertex-runs.js') | undefined;

function keepsAxes(m: Matrix): boolean {
  return (
    m[0] * m[4] === 0 &&
    m[0] * m[8] === 0 &&
    m[4] * m[8] === 0 &&
    m[1] * m[5] === 0 &&
    m[1] * m[9] === 0 &&
    m[5] * m[9] === 0 &&
    m[2] * m[6] === 0 &&
    m[2] * m[10] === 0 &&
    m[6] * m[10] === 0
  );
}

/** The corners of a box, which stand in for the released vertices of a rigid mesh. */
function cornersOf({ min, max }: Bounds): Float64Array {
  return Float64Array.from({ length: 24 }, (_, i) => (((i / 3) >> (i % 3)) & 1 ? max : min)[i % 3]);
}

/** Many small parts may share one large array, of which each must read only its own vertices. */
function drawn(positions: Positions, { indices }: Mesh): Positions {
  if (!indices || indices.length * 3 >= positions.length) return positions;
  const picked = new Float64Array(indices.length * 3);
  for (let i = 0; i < picked.length; i++) picked[i] = positions[indices[(i / 3) | 0] * 3 + (i % 3)];
  return picked;
}

/**
 * Measures the posed vertices of the visible, framed content, in world space. Each copy of a part
 * has a box around it, and its vertices are read only if that box could change the answer.
 * Its answers are for the scene as it was when it was made.
 */
export class Extent {
  readonly bounds = emptyBounds();
  /** For each copy: its part, its box as max then -min, and a bit for each axis where it is tight. */
  readonly #sources: Source[] = [];
  readonly #boxes: Float64Array;
  readonly #tight: Uint8Array;
  #queries = 0;

  constructor(content: SceneNode | FramedPart[]) {
    const sources = this.#sources;
    for (const part of Array.isArray(content) ? content : framedParts(content)) {
      const source = { part, first: sources.length };
      for (let copies = copiesOf(part); copies > 0; copies--) sources.push(source);
    }
    this.#boxes = new Float64Array(sources.length * 6);
    this.#tight = new Uint8Array(sources.length);
    this.#estimateBoxes();
    for (let axis = 0; axis < 3; axis++) {
      this.bounds.max[axis] = this.#furthest(axis);
      this.bounds.min[axis] = 0 - this.#furthest(axis + 3);
    }
  }

  /** The distance from `center` to the furthest vertex. */
  radiusAbout(center: Readonly<Vec3>): number {
    return this.#greatest(center, 1, 1, 0);
  }

  /**
   * The tangent of half the horizontal field of view that holds every vertex, from any orbit at
   * `distance` about `center`: the most that hypot(x, z) / (distance - |y|) reaches.
   */
  horizontalTangent(center: Readonly<Vec3>, distance: number): number {
    return this.#greatest(center, 0, distance, 1);
  }

  /**
   * The most that sqrt(x² + z² + yShare y²) / (distance - slope |y|) reaches about `center`. One
   * formula serves both measures, so that the loop over vertices calls nothing.
   */
  #greatest(center: Readonly<Vec3>, yShare: number, distance: number, slope: number): number {
    const reach = (boxes: Float64Array, at: number, axis: number): number =>
      Math.max(boxes[at + axis] - center[axis], boxes[at + axis + 3] + center[axis], 0);
    const limitOf = (boxes: Float64Array, at: number): number => {
      const y = reach(boxes, at, 1);
      const depth = distance - slope * y;
      const squared = reach(boxes, at, 0) ** 2 + reach(boxes, at, 2) ** 2 + yShare * y * y;
      return depth > 0 ? squared / (depth * depth) : Infinity;
    };
    const limits = new Float64Array(this.#tight.length).map((_, copy) =>
      limitOf(this.#boxes, copy * 6),
    );
    const scan: Scan = (p, m, best) => {
      const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz] = m;
      const tx = m[12] - center[0];
      const ty = m[13] - center[1];
      const tz = m[14] - center[2];
      for (let i = 0; i < p.length; i += 3) {
        const x = xx * p[i] + yx * p[i + 1] + zx * p[i + 2] + tx;
        const y = xy * p[i] + yy * p[i + 1] + zy * p[i + 2] + ty;
        const z = xz * p[i] + yz * p[i + 1] + zz * p[i + 2] + tz;
        const depth = distance - slope * Math.abs(y);
        const squared = x * x + z * z + yShare * y * y;
        if (squared > best * depth * depth && depth > 0) best = squared / (depth * depth);
      }
      return best;
    };
    // The boxes of runs cost a pass of their own, which pays when a script keeps moving the target.
    const byRuns = ++this.#queries > QUERIES_WITHOUT_RUNS;
    if (byRuns && !vertexRuns) {
      lazy(() => import('./vertex-runs.js')).then(
        (code) => (vertexRuns = code),
        () => {},
      );
    }
    return Math.sqrt(
      this.#maximize(limits, (byRuns && vertexRuns?.scanByRuns(scan, limitOf)) || scan),
    );
  }

  #estimateBoxes(): void {
    const box = emptyBounds();
    this.#sources.forEach(({ part, first }, copy) => {
      clearBounds(box);
      if (part.morphs.length > 0) {
        box.min.fill(-Infinity);
        box.max.fill(Infinity);
      } else if (part.joints) {
        includeBlended(box, part.mesh.bounds, part.joints);
      } else {
        const matrix = matrixOfCopy(part, copy - first);
        includeTransformed(box, part.mesh.bounds, matrix);
        const released = part.mesh.attributes.position.length === 0;
        this.#tight[copy] = released || keepsAxes(matrix) ? ALL_AXES : 0;
      }
      writeBox(this.#boxes, copy * 6, box);
    });
  }

  /** How far the content reaches along +x, +y, +z, -x, -y or -z. */
  #furthest(face: number): number {
    const boxes = this.#boxes;
    const limits = new Float64Array(this.#tight.length);
    const axis = face % 3;
    let known = -Infinity;
    for (let copy = 0; copy < limits.length; copy++) {
      limits[copy] = boxes[copy * 6 + face];
      if (this.#tight[copy] & (1 << axis) && limits[copy] > known) known = limits[copy];
    }
    const scan: Scan = (positions, matrix, best, copy) => {
      tighten(boxes, copy * 6, axis, positions, matrix);
      this.#tight[copy] |= 1 << axis;
      return Math.max(best, boxes[copy * 6 + face]);
    };
    return this.#maximize(limits, scan, known, 0);
  }

  #maximize(limits: Float64Array, scan: Scan, best = 0, slack?: number): number {
    return maximize(limits, (copy, most) => this.#scanCopy(copy, scan, most), best, slack);
  }

  #scanCopy(copy: number, scan: Scan, best: number): number {
    const source = this.#sources[copy];
    const { mesh, joints, morphs, instances } = source.part;
    const { position } = mesh.attributes;
    const matrix = matrixOfCopy(source.part, copy - source.first);
    if (!joints && morphs.length === 0) {
      const positions = position.length ? drawn(position, mesh) : cornersOf(mesh.bounds);
      return scan(positions, matrix, best, copy);
    }
    const pose = { skinned: !!joints, matrices: joints ?? new Float64Array(matrix), morphs };
    const posed =
      source.posed?.deref() ??
      drawn(applyPose(mesh, pose, new Float64Array(position.length)), mesh);
    if (!instances) source.posed = new WeakRef(posed);
    return scan(posed, IDENTITY, best, copy);
  }
}

export function writeBox(boxes: Float64Array, at: number, { min, max }: Bounds): void {
  for (let axis = 0; axis < 3; axis++) {
    boxes[at + axis] = max[axis];
    boxes[at + axis + 3] = -min[axis];
  }
}

/** Raises `best` by each item whose limit is above it. The most promising goes first, to rule out others. */
export function maximize(
  limits: Float64Array,
  raise: (item: number, best: number) => number,
  best: number,
  slack = NEGLIGIBLE,
): number {
  let lead = 0;
  for (let item = 1; item < limits.length; item++) if (limits[item] > limits[lead]) lead = item;
  for (let step = 0; step < limits.length; step++) {
    const item = (lead + step) % limits.length;
    if (limits[item] > best * (1 + slack)) best = raise(item, best);
  }
  return best;
}

/** Writes the max and -min along one axis of the vertices under the matrix. */
function tighten(boxes: Float64Array, at: number, axis: number, p: Positions, m: Matrix): void {
  const fromX = m[axis];
  const fromY = m[axis + 4];
  const fromZ = m[axis + 8];
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < p.length; i += 3) {
    const value = fromX * p[i] + fromY * p[i + 1] + fromZ * p[i + 2];
    if (value < low) low = value;
    if (value > high) high = value;
  }
  boxes[at + axis] = high + m[axis + 12];
  boxes[at + axis + 3] = -(low + m[axis + 12]);
}

/** The tight box of the visible, framed content at and below `root`, as it is posed now. */
export function framedBounds(root: SceneNode): Bounds {
  return new Extent(root).bounds;
}
