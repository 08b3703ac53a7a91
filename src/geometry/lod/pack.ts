import { VERTEX_ATTRIBUTES } from '../attributes.js';
import { type Bounds, centerOf, emptyBounds, includeBounds, sizeOf } from '../bounds.js';
import { CHUNK_SIZE, HEADER_ROWS, isDirection, MESHLET_ROWS, rowsOf, wordsOf } from './layout.js';
import { type Meshlet, sphereAround } from './meshlets.js';
import { offsetOf } from './patch.js';
import type { Surface } from './surface.js';

/** The error of the parent of a meshlet that has none. Scaling must not make it infinite. */
const NEVER_FINE = 1e28;

function packDirection(values: Float32Array, at: number, sign: number): number {
  const [x, y, z] = [values[at], values[at + 1], values[at + 2]];
  const scale = 511 / (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) || 1);
  const tenBits = (value: number): number => Math.round(value * scale) & 1023;
  return tenBits(x) | (tenBits(y) << 10) | (tenBits(z) << 20) | (Math.sign(sign) << 30);
}

function packVertices(surface: Surface, vertices: Uint32Array, out: Uint32Array): void {
  const { attributes, stride } = surface;
  const source = new Uint32Array(surface.vertices.buffer);
  const step = 4 * rowsOf(wordsOf(attributes));
  attributes.forEach((name, number) => {
    const { components } = VERTEX_ATTRIBUTES[name];
    const offset = offsetOf(attributes, name);
    const direction = isDirection(name);
    let to = wordsOf(attributes.slice(0, number));
    for (let i = 0; i < vertices.length; i++, to += step) {
      const from = vertices[i] * stride + offset;
      const sign = components === 4 ? surface.vertices[from + 3] : 0;
      if (direction) out[to] = packDirection(surface.vertices, from, sign);
      else for (let k = 0; k < components; k++) out[to + k] = source[from + k];
    }
  });
}

/** Lays meshlets out as layout.ts says. Those of one level should follow each other. */
export function packBlock(surface: Surface, meshlets: Meshlet[]): Uint32Array {
  const vertexRows = rowsOf(wordsOf(surface.attributes));
  const chunks = Math.ceil(meshlets.length / CHUNK_SIZE);
  let dataRow = HEADER_ROWS + chunks + meshlets.length * MESHLET_ROWS;
  const rows = meshlets.reduce(
    (sum, { vertices, indices }) => sum + rowsOf(indices.length / 3) + vertices.length * vertexRows,
    dataRow,
  );
  const words = new Uint32Array(rows * 4);
  const floats = new Float32Array(words.buffer);
  const writeBox = (box: Bounds, row: number): void => {
    const halfSize = sizeOf(box).map((side) => side / 2);
    floats.set(centerOf(box), row * 4);
    floats.set(halfSize, row * 4 + 4);
  };

  const box = emptyBounds();
  meshlets.forEach((meshlet, number) => {
    const { vertices, indices, bound, parent = { ...bound, error: NEVER_FINE } } = meshlet;
    const triangles = indices.length / 3;
    const row = HEADER_ROWS + chunks + number * MESHLET_ROWS;
    dataRow += rowsOf(triangles);
    writeBox(meshlet.box, row);
    floats[row * 4 + 3] = bound.error;
    floats[row * 4 + 7] = parent.error;
    floats.set([...bound.sphere, ...parent.sphere], row * 4 + 8);
    words.set([dataRow, vertices.length, triangles], row * 4 + 16);
    for (let i = 0; i < triangles; i++) {
      words[dataRow * 4 - 1 - i] =
        indices[i * 3] | (indices[i * 3 + 1] << 8) | (indices[i * 3 + 2] << 16);
    }
    packVertices(surface, vertices, words.subarray(dataRow * 4));
    dataRow += vertices.length * vertexRows;

    const chunk = (HEADER_ROWS + Math.floor(number / CHUNK_SIZE)) * 4;
    floats[chunk] = number % CHUNK_SIZE ? Math.min(floats[chunk], bound.error) : bound.error;
    floats[chunk + 1] = Math.max(floats[chunk + 1], parent.error);
    includeBounds(box, meshlet.box);
  });
  writeBox(box, 0);
  words[3] = meshlets.length;
  const bounds = new Set(meshlets.map(({ bound, parent }) => parent ?? bound));
  floats.set(sphereAround([...bounds].map(({ sphere }) => sphere)), 8);
  return words;
}
