import { identityMatrix, type Matrix, type Vec3 } from '../base/vectors.js';
import {
  clearBounds,
  emptyBounds,
  includeBlended,
  includeTransformed,
  type Bounds,
} from '../geometry/bounds.js';
import type { Part, SceneNode, Skin } from './node.js';
import {
  copyCountOf,
  copyMatrixOf,
  isMorphed,
  jointMatricesOf,
  posedPositions,
  skinOf,
} from './pose.js';

type Positions = Float32Array | Float64Array;

interface Source {
  node: SceneNode;
  part: Part;
  deformed: boolean;
  /** The index of this part's first copy among all copies. */
  first: number;
  /** The vertices of its only copy, once they have been skinned or morphed. */
  posed?: Positions;
}

/** Raises `best` by the vertices under the matrix. */
type Scan = (positions: Positions, matrix: Matrix, best: number, copy: number) => number;

const IDENTITY = identityMatrix();
const ALL_AXES = 0b111;

/** A box that promises less than this gain, in proportion, is not worth reading its vertices. */
const NEGLIGIBLE = 1e-7;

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
function drawn(positions: Positions, { mesh: { indices } }: Part): Positions {
  if (!indices || indices.length * 3 >= positions.length) return positions;
  const picked = new Float64Array(indices.length * 3);
  for (let i = 0; i < picked.length; i++) picked[i] = positions[indices[(i / 3) | 0] * 3 + (i % 3)];
  return picked;
}

/**
 * Measures the posed vertices of the visible, framed content, in world space. Each copy of a part
 * has a box around it, and its vertices are read only if that box could change the answer.
 * Make a new one after any change to the scene.
 */
export class Extent {
  readonly bounds = emptyBounds();
  /** For each copy: its part, its box as max then -min, and a bit for each axis where it is tight. */
  readonly #sources: Source[] = [];
  readonly #boxes: Float64Array;
  readonly #tight: Uint8Array;

  constructor(root: SceneNode) {
    const sources = this.#sources;
    root.update();
    root.traverse((node) => {
      if (!node.framed || !node.worldVisible) return false;
      for (const part of node.shape?.parts ?? []) {
        const deformed = !!skinOf(node, part) || isMorphed(node, part);
        const source = { node, part, deformed, first: sources.length };
        for (let copies = copyCountOf(node, part); copies > 0; copies--) sources.push(source);
      }
    });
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
    const boxes = this.#boxes;
    const reach = (copy: number, axis: number): number =>
      Math.max(boxes[copy * 6 + axis] - center[axis], boxes[copy * 6 + axis + 3] + center[axis], 0);
    const limits = new Float64Array(this.#tight.length).map((_, copy) => {
      const y = reach(copy, 1);
      const depth = distance - slope * y;
      const squared = reach(copy, 0) ** 2 + reach(copy, 2) ** 2 + yShare * y * y;
      return depth > 0 ? squared / (depth * depth) : Infinity;
    });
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
    return Math.sqrt(this.#maximize(limits, scan));
  }

  #estimateBoxes(): void {
    const box = emptyBounds();
    const palettes = new Map<Skin, Float64Array>();
    this.#sources.forEach(({ node, part, deformed, first }, copy) => {
      const skin = skinOf(node, part);
      clearBounds(box);
      if (deformed && isMorphed(node, part)) {
        box.min.fill(-Infinity);
        box.max.fill(Infinity);
      } else if (skin) {
        const palette = palettes.get(skin) ?? jointMatricesOf(skin);
        palettes.set(skin, palette);
        includeBlended(box, part.mesh.bounds, palette);
      } else {
        const matrix = copyMatrixOf(node, copy - first);
        includeTransformed(box, part.mesh.bounds, matrix);
        const released = part.mesh.attributes.position.length === 0;
        this.#tight[copy] = released || keepsAxes(matrix) ? ALL_AXES : 0;
      }
      for (let axis = 0; axis < 3; axis++) {
        this.#boxes[copy * 6 + axis] = box.max[axis];
        this.#boxes[copy * 6 + axis + 3] = -box.min[axis];
      }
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

  /** Starts with the most promising copy, which lets most of the others be skipped. */
  #maximize(limits: Float64Array, scan: Scan, best = 0, slack = NEGLIGIBLE): number {
    let lead = 0;
    for (let copy = 1; copy < limits.length; copy++) if (limits[copy] > limits[lead]) lead = copy;
    for (let step = 0; step < limits.length; step++) {
      const copy = (lead + step) % limits.length;
      if (limits[copy] > best * (1 + slack)) best = this.#scanCopy(copy, scan, best);
    }
    return best;
  }

  #scanCopy(copy: number, scan: Scan, best: number): number {
    const source = this.#sources[copy];
    const { node, part, first } = source;
    const { position } = part.mesh.attributes;
    if (!source.deformed) {
      const positions = position.length ? drawn(position, part) : cornersOf(part.mesh.bounds);
      return scan(positions, copyMatrixOf(node, copy - first), best, copy);
    }
    const posed =
      source.posed ??
      drawn(posedPositions(node, part, new Float64Array(position.length), copy - first), part);
    if (copyCountOf(node, part) === 1) source.posed = posed;
    return scan(posed, IDENTITY, best, copy);
  }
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
