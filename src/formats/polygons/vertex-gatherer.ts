import { inBlocks, type Sliced } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import { emptyBounds, includePoint } from '../../geometry/bounds.js';
import type { Attributes, Mesh } from '../../geometry/mesh.js';
import { LINEAR_FROM_SRGB_BYTE, linearFromSrgb } from '../srgb.js';
import { COLOR, type Corners, NORMAL, POSITION, type Slot, UV } from './corners.js';
import type { Polygons } from './polygons.js';
import { originFor } from './position-list.js';

/** Colours above this are out of 255. A little over 1 is only sloppy. */
export const MAX_UNIT_COLOR = 2;

/** Gives a vertex's index in each of the lists. It may be out of range, but for a position. */
export type VertexSource = Pick<Corners, 'get' | 'floors'>;

/** The vertices of one mesh, among those of a source. */
export interface Span {
  first: number;
  count: number;
  withNormals: boolean;
}

export interface Vertices extends Pick<Mesh, 'attributes' | 'bounds'> {
  /** Whether a vertex colour has an alpha below 1. */
  translucent: boolean;
  /** Whether its colours, if it has any, are all 8-bit sRGB. */
  byteColors: boolean;
}

/** Fills in one attribute of a mesh's vertices, from `start` up to `end`. */
type Copier = (vertices: Vertices, span: Span, start: number, end: number) => void;

function unit(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

const isByte = (level: number): boolean => Math.abs(level * 255 - Math.round(level * 255)) < 1e-3;

/** Moves values from the lists into the attributes of meshes. Run `survey` first. */
export class VertexGatherer {
  /** What is taken off every position, and so where the nodes belong. */
  origin: Vec3 = [0, 0, 0];
  #colorScale = 1;
  /** 0 if every alpha is 0, which exporters write when they mean none. */
  #alphaScale = 0;
  #source!: VertexSource;

  constructor(private readonly polygons: Polygons) {}

  *survey(): Sliced {
    const { polygons } = this;
    const { positions, colors } = polygons;
    const bounds = emptyBounds();
    let unfit = 0;
    positions.finish();
    yield* inBlocks(
      positions.length / 3,
      (start, end) => (unfit += positions.measure(bounds, start, end)),
    );
    polygons.allFinite = unfit === 0;
    this.origin = originFor(bounds);
    yield* inBlocks(colors.length, (start, end) => {
      for (let at = start; at < end; at++) {
        const value = colors.get(at);
        if (at % 4 < 3 && value > MAX_UNIT_COLOR && value < Infinity) this.#colorScale = 1 / 255;
        if (at % 4 < 3 || !(value > 0) || this.#alphaScale === 1 / 255) continue;
        this.#alphaScale = value > MAX_UNIT_COLOR ? 1 / 255 : 1;
      }
    });
  }

  /** One attribute at a time for all the meshes, so that each list is freed before the next is copied. */
  *gather(spans: Span[], source: VertexSource): Sliced<Vertices[]> {
    const { positions, uvs, normals, colors, context } = this.polygons;
    this.#source = source;
    const gathered = spans.map(() => ({
      attributes: {} as Attributes,
      bounds: emptyBounds(),
      translucent: false,
      byteColors: true,
    }));
    const steps = [
      ['position', POSITION, positions, this.#copyPositions],
      ['normal', NORMAL, normals, this.#copyNormals],
      ['uv0', UV, uvs, this.#copyUvs],
      ['color', COLOR, colors, this.#copyColors],
    ] as const;
    for (const [name, slot, list, copy] of steps) {
      const { components } = VERTEX_ATTRIBUTES[name];
      const floorFrom = source.floors(slot);
      for (const [i, span] of list.length > 0 ? spans.entries() : []) {
        const wanted =
          slot === NORMAL
            ? span.withNormals
            : yield* this.#hasAny(span, slot, list.length / components);
        if (!wanted) continue;
        const length = span.count * components;
        // In place: no vertex is written further on than it is read.
        gathered[i].attributes[name] = list.block?.subarray(0, length) ?? new Float32Array(length);
        yield* inBlocks(span.count, (start, end) => {
          // An array takes memory only as it is written to.
          if (!list.block) context.reserve((end - start) * components * 4);
          copy(gathered[i], span, start, end);
          list.release(floorFrom(span.first + end) * components);
        });
        yield;
      }
      list.release();
    }
    return gathered;
  }

  /** Whether any vertex has an index in range. */
  *#hasAny({ first, count }: Span, slot: Slot, listed: number): Sliced<boolean> {
    let found = false;
    yield* inBlocks(count, (start, end) => {
      for (let vertex = start; vertex < end && !found; vertex++) {
        const index = this.#source.get(first + vertex, slot);
        found = index >= 0 && index < listed;
      }
    });
    return found;
  }

  readonly #copyPositions: Copier = (
    { attributes: { position }, bounds },
    { first },
    start,
    end,
  ) => {
    const { origin, polygons } = this;
    const point = new Float64Array(3);
    for (let vertex = start, at = start * 3; vertex < end; vertex++, at += 3) {
      polygons.positions.read(this.#source.get(first + vertex, POSITION), point);
      for (let axis = 0; axis < 3; axis++) position[at + axis] = point[axis] - origin[axis];
      includePoint(bounds, position[at], position[at + 1], position[at + 2]);
    }
  };

  readonly #copyNormals: Copier = ({ attributes }, { first }, start, end) => {
    const { normals } = this.polygons;
    const normal = attributes.normal!;
    for (let vertex = start, at = start * 3; vertex < end; vertex++, at += 3) {
      const from = this.#source.get(first + vertex, NORMAL) * 3;
      const x = normals.get(from);
      const y = normals.get(from + 1);
      const z = normals.get(from + 2);
      const length = Math.sqrt(x * x + y * y + z * z);
      normal[at] = x / length || 0;
      normal[at + 1] = length > 0 ? y / length : 1;
      normal[at + 2] = z / length || 0;
    }
  };

  readonly #copyUvs: Copier = ({ attributes }, { first }, start, end) => {
    const { uvs } = this.polygons;
    for (let vertex = start; vertex < end; vertex++) {
      const from = this.#source.get(first + vertex, UV) * 2;
      for (let i = 0; i < 2 && from >= 0 && from < uvs.length; i++) {
        const value = uvs.get(from + i);
        attributes.uv0![vertex * 2 + i] = Number.isFinite(value) ? value : 0;
      }
    }
  };

  readonly #copyColors: Copier = (vertices, { first }, start, end) => {
    const { colors } = this.polygons;
    const color = vertices.attributes.color!;
    for (let vertex = start, at = start * 4; vertex < end; vertex++, at += 4) {
      const from = this.#source.get(first + vertex, COLOR) * 4;
      if (from < 0 || from >= colors.length) {
        color.fill(1, at, at + 4);
        continue;
      }
      for (let i = 0; i < 3; i++) {
        const level = unit(colors.get(from + i) * this.#colorScale);
        const exact = isByte(level);
        color[at + i] = exact
          ? LINEAR_FROM_SRGB_BYTE[Math.round(level * 255)]
          : linearFromSrgb(level);
        if (!exact) vertices.byteColors = false;
      }
      color[at + 3] = this.#alphaScale ? unit(colors.get(from + 3) * this.#alphaScale) : 1;
      if (color[at + 3] === 1) continue;
      vertices.translucent = true;
      vertices.byteColors &&= isByte(color[at + 3]);
    }
  };
}
