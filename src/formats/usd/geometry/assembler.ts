// From faces and primvars to meshes, in which a point is split wherever a primvar differs.
import type { AttributeName } from '../../../geometry/attributes.js';
import { boundsOfPositions } from '../../../geometry/bounds.js';
import { type Attributes, type Indices, type Mesh } from '../../../geometry/mesh.js';
import type { Reading } from '../../reading.js';
import { scratch, type ArrayPool } from '../array-pool.js';
import type { Numbers } from '../layer.js';
import { cornersToDraw } from './primitives.js';
import type { Primvar } from './primvars.js';
import type { Topology } from './topology.js';

/** Looking further would take quadratic time at the tip of a cone. A miss only costs a vertex. */
const MAX_STEPS = 32;

export interface VertexInputs {
  normal?: Primvar;
  color?: Primvar;
  opacity?: Primvar;
  uvs: (Primvar | undefined)[];
}

/** A primvar whose elements are found by point or by corner, through `slots` if it has them. */
interface Lookup {
  values: Numbers;
  size: number;
  byCorner: boolean;
  slots?: Numbers;
}

/** For each vertex of a mesh, the point and the corner that it stands for. */
export interface Sources {
  points: Int32Array;
  corners: Int32Array;
}

function lookupOf({ values, size, indices, interpolation }: Primvar, topology: Topology): Lookup {
  const { starts, counts } = topology;
  let slots = indices;
  if (interpolation === 'constant') slots = new Int32Array(counts.vertex).fill(indices?.[0] ?? 0);
  if (interpolation === 'uniform') {
    slots = new Int32Array(counts.faceVarying);
    for (let face = 0, corner = 0; face < counts.uniform; face++) {
      while (corner < starts[face + 1]) slots[corner++] = indices ? indices[face] : face;
    }
  }
  const byCorner = interpolation === 'uniform' || interpolation === 'faceVarying';
  return { values, size, slots, byCorner };
}

function agree(lookups: Lookup[], a: number, b: number): boolean {
  for (let index = 0; a !== b && index < lookups.length; index++) {
    const { values, size, slots } = lookups[index];
    const atA = (slots ? slots[a] : a) * size;
    const atB = (slots ? slots[b] : b) * size;
    for (let i = 0; atA !== atB && i < size; i++) {
      if (values[atA + i] !== values[atB + i]) return false;
    }
  }
  return true;
}

/** Copies `count` numbers, at most three, for each vertex to `out`, at `first` of each `stride`. */
function gather(
  { values, size, slots, byCorner }: Lookup,
  sources: Sources,
  out: Float32Array,
  stride: number,
  count = stride,
  first = 0,
): Float32Array {
  const keys = byCorner ? sources.corners : sources.points;
  const step = size < count ? 0 : 1;
  for (let vertex = 0, to = first; vertex < keys.length; vertex++, to += stride) {
    const from = (slots ? slots[keys[vertex]] : keys[vertex]) * size;
    out[to] = values[from];
    if (count > 1) out[to + 1] = values[from + step];
    if (count > 2) out[to + 2] = values[from + step * 2];
  }
  return out;
}

/** A vector for each vertex, from one for each point. */
export function gatherByPoint(values: Numbers, sources: Sources, out: Float32Array): Float32Array {
  return gather({ values, size: 3, slots: undefined, byCorner: false }, sources, out, 3);
}

function normalize(normals: Float32Array): Float32Array {
  for (let at = 0; at < normals.length; at += 3) {
    const x = normals[at];
    const y = normals[at + 1];
    const z = normals[at + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    const isSound = length > 0 && length < Infinity;
    normals[at] = isSound ? x / length : 0;
    normals[at + 1] = isSound ? y / length : 1;
    normals[at + 2] = isSound ? z / length : 0;
  }
  return normals;
}

/** Makes the meshes of one gprim, one for each set of faces. */
export class Assembler {
  /** For each point, 1 + the latest vertex that it has in the mesh being made. */
  readonly #latest: Int32Array;
  readonly #lookups = new Map<Primvar, Lookup>();

  constructor(
    private readonly topology: Topology,
    private readonly reading: Reading,
    private readonly arrays: ArrayPool,
  ) {
    this.#latest = scratch.make(Int32Array, topology.counts.vertex);
  }

  assemble(faces: Int32Array, inputs: VertexInputs): [Mesh, Sources] | undefined {
    const { topology } = this;
    const drawn = cornersToDraw(topology, faces);
    if (drawn.length === 0) return undefined;
    const normal = this.#lookupOf(inputs.normal);
    const color = this.#lookupOf(inputs.color);
    const opacity = this.#lookupOf(inputs.opacity);
    const uvs = inputs.uvs.map((primvar) => this.#lookupOf(primvar));
    const splitting = [normal, color, opacity].concat(uvs).filter((lookup) => lookup?.byCorner);
    const sources = this.#number(drawn, splitting as Lookup[]);
    const count = sources.points.length;
    const allocate = (size: number): Float32Array => {
      this.reading.reserve(count * size * 4);
      return this.arrays.make(Float32Array, count * size);
    };

    this.reading.reserve(drawn.length * 4);
    const position = gatherByPoint(topology.points, sources, allocate(3));
    const attributes: Attributes = { position };
    if (normal) attributes.normal = normalize(gather(normal, sources, allocate(3), 3));
    uvs.forEach((lookup, set) => {
      if (!lookup) return;
      const uv = gather(lookup, sources, allocate(2), 2);
      // USD counts up from an image's bottom.
      for (let at = 1; at < uv.length; at += 2) uv[at] = 1 - uv[at];
      attributes[`uv${set}` as AttributeName] = uv;
    });
    if (color || opacity) attributes.color = allocate(4).fill(1);
    if (color) gather(color, sources, attributes.color!, 4, 3);
    if (opacity) gather(opacity, sources, attributes.color!, 4, 1, 3);
    const bounds = boundsOfPositions(attributes.position);
    const mesh: Mesh = { topology: topology.primitives, attributes, bounds };
    if (mesh.topology !== 'points') {
      mesh.indices = this.arrays.make<Indices>(
        count <= 0xffff ? Uint16Array : Uint32Array,
        drawn.length,
      );
      mesh.indices.set(drawn);
    }
    return [mesh, sources];
  }

  #lookupOf(primvar?: Primvar): Lookup | undefined {
    if (!primvar) return undefined;
    if (!this.#lookups.has(primvar)) this.#lookups.set(primvar, lookupOf(primvar, this.topology));
    return this.#lookups.get(primvar);
  }

  /** Replaces each corner in `drawn` with a vertex, which corners that agree share. */
  #number(drawn: Int32Array, splitting: Lookup[]): Sources {
    const latest = this.#latest;
    const { corners: pointOf, counts } = this.topology;
    const splits = splitting.length > 0;
    const room = Math.min(drawn.length, splits ? counts.faceVarying : counts.vertex);
    const points = scratch.make(Int32Array, room);
    const corners = scratch.make(Int32Array, room);
    const earlier = scratch.make(Int32Array, room);
    let count = 0;
    for (let at = 0; at < drawn.length; at++) {
      const corner = drawn[at];
      const point = pointOf[corner];
      let link = latest[point];
      for (
        let step = 1;
        link > 0 && splits && !agree(splitting, corners[link - 1], corner);
        step++
      ) {
        link = step < MAX_STEPS ? earlier[link - 1] : 0;
      }
      if (link === 0) {
        points[count] = point;
        corners[count] = corner;
        earlier[count] = latest[point];
        link = latest[point] = ++count;
      }
      drawn[at] = link - 1;
    }
    for (let vertex = 0; vertex < count; vertex++) latest[points[vertex]] = 0;
    return { points: points.subarray(0, count), corners: corners.subarray(0, count) };
  }
}
