import type { Topology } from '../../geometry/mesh.js';
import type { Reading } from '../reading.js';
import { Corners, NONE, type Slot } from './corners.js';
import { IndexList } from './index-list.js';
import type { Look } from './looks.js';
import { NumberList } from './number-list.js';
import { fitsFloats, PositionList, type Precision } from './position-list.js';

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
  readonly positions: PositionList;
  /** Set once all the positions are known to fit floats. */
  allFinite = false;
  /** With v pointing down, as in glTF. */
  readonly uvs: NumberList;
  readonly normals: NumberList;
  /** RGBA in sRGB. */
  readonly colors: NumberList;
  readonly corners: Corners;
  /** For each face, the corner after its last. */
  readonly faceEnds: IndexList;
  /** For each face; 0 is flat. It counts only where the face has no normals. */
  readonly smoothingGroups: IndexList;
  /** What the positions make in their own order, if there are no faces. Each of those has one colour. */
  loose: 'points' | 'triangles' = 'points';
  materials = new Map<string, Look>();
  /** What to call each material that faces ask for, by the same keys. An empty key is for none. */
  readonly materialNames = new Map<string, string>();
  /** The batches with these labels get tangents, which changes the numbers of their vertices. */
  labelsWithTangents?: Set<string>;
  readonly groups: Group[] = [];
  readonly offshoots: Offshoot[] = [];
  /** For each face, the number of the offshoot that draws it, or 0. It may end early. */
  readonly #offshootNumbers: IndexList;
  readonly #point = new Float64Array(3);

  constructor(
    readonly context: Reading,
    /** What the file's positions are stored as. */
    precision: Precision = Float64Array,
  ) {
    this.positions = new PositionList(context, precision);
    this.uvs = new NumberList(context);
    this.normals = new NumberList(context);
    this.colors = new NumberList(context);
    this.corners = new Corners(context);
    this.faceEnds = new IndexList(context);
    this.smoothingGroups = new IndexList(context);
    this.#offshootNumbers = new IndexList(context);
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
    while (numbers.length < face) numbers.push(0);
    if (numbers.length === face) numbers.push(number);
    else numbers.set(face, number);
  }

  offshootOf(face: number): Offshoot | undefined {
    const number = face < this.#offshootNumbers.length ? this.#offshootNumbers.get(face) : 0;
    return number > 0 ? this.offshoots[number - 1] : undefined;
  }

  addCorner(position: number, uv = NONE, normal = NONE, color = NONE): void {
    this.corners.push(position, uv, normal, color);
  }

  /** Makes a face of the corners added since the last one. */
  endFace({ runs }: Batch, smoothingGroup = 0): void {
    const face = this.faceEnds.length;
    this.faceEnds.push(this.corners.length);
    this.smoothingGroups.push(smoothingGroup);
    addToRuns(runs, face);
  }

  /** No face may be read again. */
  releaseFaces(): void {
    for (const list of [this.corners, this.faceEnds, this.smoothingGroups, this.#offshootNumbers])
      list.release();
  }

  faceStart(face: number): number {
    return face > 0 ? this.faceEnds.get(face - 1) : 0;
  }

  indexAt(corner: number, slot: Slot): number {
    return this.corners.get(corner, slot);
  }

  isFinite(position: number): boolean {
    if (this.allFinite) return true;
    const point = this.#point;
    this.positions.read(position, point);
    return fitsFloats(point[0], point[1], point[2]);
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
