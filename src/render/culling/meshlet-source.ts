import inputShader from '../../../shaders/culling/meshlet-input.wgsl';
import { VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import {
  CHUNK_SIZE,
  HEADER_ROWS,
  isDirection,
  MESHLET_ROWS,
  MESHLET_SIZE,
  ROW_BITS,
  rowsOf,
  wordsOf,
} from '../../geometry/lod/layout.js';
import type { Gpu } from '../../gpu/gpu.js';
import { constants } from '../../gpu/pipelines.js';
import { type AttributeSet, namesIn } from '../../gpu/vertex-layout.js';
import type { VertexSource } from '../raster/mesh-pass.js';

export const LAYOUT_CONSTANTS = constants({
  MESHLET_SIZE,
  CHUNK_SIZE,
  HEADER_ROWS,
  MESHLET_ROWS,
  ROW_BITS,
});

/** A page and the records. */
export function sourceLayout(gpu: Gpu): GPUBindGroupLayout {
  return gpu.layout(['vertexStorage', 'vertexStorage']);
}

/** The declarations that shaders/culling/meshlet-input.wgsl leaves to the vertex layout. */
function unpackerOf(set: AttributeSet): string {
  const names = namesIn(set);
  const rows = rowsOf(wordsOf(names));
  const wordAt = (word: number): string => `row${word >> 2}[${word & 3}]`;
  const loads = Array.from({ length: rows }, (_, row) => `let row${row} = page[first + ${row}];`);
  const copies = names.map((name, number) => {
    const first = wordsOf(names.slice(0, number));
    const { components } = VERTEX_ATTRIBUTES[name];
    const words = Array.from({ length: components }, (_, word) => wordAt(first + word));
    return isDirection(name)
      ? `out.${name} = unpackTenBits(${wordAt(first)}).${'xyzw'.slice(0, components)};`
      : `out.${name} = bitcast<vec${components}f>(vec${components}u(${words}));`;
  });
  return `
const VERTEX_ROWS = ${rows};
fn unpackVertex(first: u32) -> Vertex {
  var out = defaultVertex(); ${loads.join('')} ${copies.join('')}
  out.local = out.position;
  return out;
}`;
}

/** Has a vertex shader pull its vertices from meshlets. */
export function meshletSource(gpu: Gpu, set: AttributeSet): VertexSource {
  const shader = [LAYOUT_CONSTANTS, unpackerOf(set), ...inputShader];
  return { shader, buffers: [], layout: sourceLayout(gpu) };
}
