import { inBlocks, type Sliced } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, emptyBounds, includePoint, isEmpty, sizeOf } from '../../geometry/bounds.js';
import type { Attributes, Mesh } from '../../geometry/mesh.js';
import { LINEAR_FROM_SRGB_BYTE, linearFromSrgb } from '../srgb.js';
import type { NumberList } from './number-list.js';
import { COLOR, NORMAL, POSITION, UV, type Polygons, type Slot } from './polygons.js';

/** Content this many times its own size from the origin would lose its detail in floats. */
const FAR = 100;

/** Colours above this are out of 255. A little over 1 is only sloppy. */
export const MAX_UNIT_COLOR = 2;

/** Gives a vertex's index in one of the lists. It may be out of range, but for a position. */
export type IndexOf = (vertex: number, slot: Slot) => number;

export type Vertices = Pick<Mesh, 'attributes' | 'bounds'> & { translucent: boolean };

function unit(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

/** Copies values from the lists into a mesh's attributes. Run `survey` first. */
export class VertexGatherer {
  /** What is taken off every position, and so where the nodes belong. */
  origin: Vec3 = [0, 0, 0];
  #colorScale = 1;
  /** 0 if every alpha is 0, which exporters write when they mean none. */
  #alphaScale = 0;

  constructor(private readonly polygons: Polygons) {}

  *survey(): Sliced {
    const { polygons } = this;
    const { positions, colors } = polygons;
    const bounds = emptyBounds();
    yield* inBlocks(positions.length, (start, end) => {
      for (let at = start; at < end; at += 3) {
        if (!polygons.isFinite(at / 3)) continue;
        includePoint(bounds, positions.get(at), positions.get(at + 1), positions.get(at + 2));
      }
    });
    const center = centerOf(bounds);
    const size = Math.hypot(...sizeOf(bounds));
    if (!isEmpty(bounds) && size > 0 && Math.hypot(...center) > FAR * size) this.origin = center;
    yield* inBlocks(colors.length, (start, end) => {
      for (let at = start; at < end; at++) {
        const value = colors.get(at);
        if (at % 4 < 3 && value > MAX_UNIT_COLOR && value < Infinity) this.#colorScale = 1 / 255;
        if (at % 4 < 3 || !(value > 0) || this.#alphaScale === 1 / 255) continue;
        this.#alphaScale = value > MAX_UNIT_COLOR ? 1 / 255 : 1;
      }
    });
  }

  *gather(count: number, indexOf: IndexOf, withNormals: boolean): Sliced<Vertices> {
    const { positions, uvs, normals, colors, context } = this.polygons;
    const allocate = ({ block }: NumberList, components: number): Float32Array => {
      // In place: no vertex is written further on than it is read.
      if (block) return block.subarray(0, count * components);
      context.reserve(count * components * 4);
      return new Float32Array(count * components);
    };
    const position = allocate(positions, 3);
    const attributes: Attributes = withNormals
      ? { position, normal: allocate(normals, 3) }
      : { position };
    const vertices = { attributes, bounds: emptyBounds(), translucent: false };

    yield* inBlocks(count * 3, (start, end) => {
      for (let at = start, vertex = start / 3; at < end; at += 3, vertex++) {
        const from = indexOf(vertex, POSITION) * 3;
        for (let axis = 0; axis < 3; axis++) {
          position[at + axis] = positions.get(from + axis) - this.origin[axis];
        }
        includePoint(vertices.bounds, position[at], position[at + 1], position[at + 2]);
        if (attributes.normal) {
          const index = indexOf(vertex, NORMAL) * 3;
          const x = normals.get(index);
          const y = normals.get(index + 1);
          const z = normals.get(index + 2);
          const length = Math.sqrt(x * x + y * y + z * z);
          attributes.normal[at] = x / length || 0;
          attributes.normal[at + 1] = length > 0 ? y / length : 1;
          attributes.normal[at + 2] = z / length || 0;
        }
        const uv = indexOf(vertex, UV) * 2;
        for (let i = 0; i < 2 && uv >= 0 && uv < uvs.length; i++) {
          const value = uvs.get(uv + i);
          (attributes.uv0 ??= allocate(uvs, 2))[vertex * 2 + i] = Number.isFinite(value)
            ? value
            : 0;
        }
        const color = indexOf(vertex, COLOR) * 4;
        if (color >= 0 && color < colors.length) {
          attributes.color ??= allocate(colors, 4).fill(1, 0, vertex * 4);
          this.#copyColor(color, attributes.color, vertex * 4);
          vertices.translucent ||= attributes.color[vertex * 4 + 3] < 1;
        } else attributes.color?.fill(1, vertex * 4, vertex * 4 + 4);
      }
    });
    return vertices;
  }

  #copyColor(from: number, out: Float32Array, at: number): void {
    const { colors } = this.polygons;
    for (let i = 0; i < 3; i++) {
      const level = unit(colors.get(from + i) * this.#colorScale);
      const byte = Math.round(level * 255);
      const exact = Math.abs(level * 255 - byte) < 1e-3;
      out[at + i] = exact ? LINEAR_FROM_SRGB_BYTE[byte] : linearFromSrgb(level);
    }
    out[at + 3] = this.#alphaScale ? unit(colors.get(from + 3) * this.#alphaScale) : 1;
  }
}
