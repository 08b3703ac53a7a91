import type { Topology } from '../../geometry/mesh.js';
import type { Material } from '../../scene/material.js';
import type { ReadContext } from '../model-reader.js';
import { NumberList } from './number-list.js';

/** A corner is an index into each of four lists, in this order. */
export const POSITION = 0;
export const UV = 1;
export const NORMAL = 2;
export const COLOR = 3;
export type Slot = typeof POSITION | typeof UV | typeof NORMAL | typeof COLOR;

/** In place of an index. */
export const NONE = -1;

/** The faces of one group that are drawn together. */
export interface Batch {
  topology: Topology;
  /** A key of `Polygons.materials`. Any other key gives a plain material. */
  material: string;
  /** What its faces' material names have in common. An offshoot has none. */
  label?: string;
  /** The start and the end of each run of faces. */
  runs: number[];
  /** Whether the backs of its faces are other faces. */
  oneSided?: boolean;
}

/**
 * Draws some faces of another batch, in a material or a group of their own. Hotspots store the
 * numbers of meshes, parts and vertices, so the source keeps its place and all its vertices, and
 * offshoots are numbered after everything else.
 */
export interface Offshoot extends Batch {
  source: Batch;
  group: Group;
  /** 1 + its index in `Polygons.offshoots`. */
  number: number;
}

export function addToRuns(runs: number[], index: number): void {
  if (runs.length > 0 && runs[runs.length - 1] === index) runs[runs.length - 1]++;
  else runs.push(index, index + 1);
}

export interface Group {
  name: string;
  parent?: Group;
  batches: Map<string, Batch>;
}

/**
 * What OBJ, PLY and STL have in common: faces whose corners point into lists of values. A face
 * may also be a strip of lines or a set of points. With no faces, see `loose`.
 */
export class Polygons {
  /** Doubles by default, for sites that are given in map coordinates. */
  readonly positions: NumberList;
  /** With v pointing down, as in glTF. */
  readonly uvs: NumberList;
  readonly normals: NumberList;
  /** RGBA in sRGB. */
  readonly colors: NumberList;
  readonly corners: NumberList;
  /** For each face, the corner after its last. */
  readonly faceEnds: NumberList;
  /** For each face; 0 is flat. It counts only where the face has no normals. */
  readonly smoothingGroups: NumberList;
  /** What the positions make in their own order, if there are no faces. Each of those has one colour. */
  loose: 'points' | 'triangles' = 'points';
  readonly materials = new Map<string, Material>();
  /** What to call each material that faces ask for, by the same keys. An empty key is for none. */
  readonly materialNames = new Map<string, string>();
  /** The batches with these labels get tangents, which changes the numbers of their vertices. */
  readonly labelsWithTangents = new Set<string>();
  readonly groups: Group[] = [];
  readonly offshoots: Offshoot[] = [];
  /** For each face, the number of the offshoot that draws it, or 0. It may end early. */
  readonly #offshootNumbers: NumberList;

  constructor(
    readonly context: ReadContext,
    /** What the file's positions are stored as. */
    precision: Float32ArrayConstructor | Float64ArrayConstructor = Float64Array,
  ) {
    this.positions = new NumberList(precision, context);
    this.uvs = new NumberList(Float32Array, context);
    this.normals = new NumberList(Float32Array, context);
    this.colors = new NumberList(Float32Array, context);
    this.corners = new NumberList(Int32Array, context);
    this.faceEnds = new NumberList(Int32Array, context);
    this.smoothingGroups = new NumberList(Int32Array, context);
    this.#offshootNumbers = new NumberList(Int32Array, context);
  }

  addGroup(name: string, parent?: Group): Group {
    this.context.check('maxNodes', this.groups.length + 1);
    const group = { name, parent, batches: new Map() };
    this.groups.push(group);
    return group;
  }

  /** Faces with one `label` share a batch, which has the material that it was first asked with. */
  batchOf({ batches }: Group, topology: Topology, material = '', label = material): Batch {
    const key = `${topology} ${label}`;
    if (!batches.has(key)) batches.set(key, { topology, material, label, runs: [] });
    return batches.get(key)!;
  }

  addOffshoot(source: Batch, group: Group, material: string): Offshoot {
    const number = this.offshoots.length + 1;
    this.context.check('maxNodes', this.groups.length + number);
    const offshoot = { topology: source.topology, material, runs: [], source, group, number };
    this.offshoots.push(offshoot);
    return offshoot;
  }

  handOver(face: number, { number }: Offshoot): void {
    const numbers = this.#offshootNumbers;
    while (numbers.length <= face) numbers.push(0);
    numbers.set(face, number);
  }

  offshootOf(face: number): Offshoot | undefined {
    const number = face < this.#offshootNumbers.length ? this.#offshootNumbers.get(face) : 0;
    return number > 0 ? this.offshoots[number - 1] : undefined;
  }

  addCorner(position: number, uv = NONE, normal = NONE, color = NONE): void {
    const { corners } = this;
    corners.push(position);
    corners.push(uv);
    corners.push(normal);
    corners.push(color);
  }

  /** Makes a face of the corners added since the last one. */
  endFace({ runs }: Batch, smoothingGroup = 0): void {
    const face = this.faceEnds.length;
    this.faceEnds.push(this.corners.length / 4);
    this.smoothingGroups.push(smoothingGroup);
    addToRuns(runs, face);
  }

  faceStart(face: number): number {
    return face > 0 ? this.faceEnds.get(face - 1) : 0;
  }

  indexAt(corner: number, slot: Slot): number {
    return this.corners.get(corner * 4 + slot);
  }

  /** Whether a position fits a float, with room for sums. */
  isFinite(position: number): boolean {
    const { positions } = this;
    const x = positions.get(position * 3);
    const y = positions.get(position * 3 + 1);
    const z = positions.get(position * 3 + 2);
    return Math.abs(x) + Math.abs(y) + Math.abs(z) < 1e37;
  }

  hasDirection(normal: number): boolean {
    const { normals } = this;
    if (normal < 0 || normal * 3 >= normals.length) return false;
    const x = normals.get(normal * 3);
    const y = normals.get(normal * 3 + 1);
    const z = normals.get(normal * 3 + 2);
    const squared = x * x + y * y + z * z;
    return squared > 0 && squared < Infinity;
  }
}
