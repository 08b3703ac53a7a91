import {
  ATTRIBUTE_NAMES,
  type AttributeName,
  type Encoding,
  type Encodings,
  encodingSetOf,
  encodingSets,
  VERTEX_ATTRIBUTES,
} from '../geometry/attributes.js';
import type { Mesh } from '../geometry/mesh.js';

/** One bit for each row of the attribute table, and above those an index in `encodingSets`. */
export type AttributeSet = number;

/** Attributes that share a vertex buffer, and how many words one vertex takes in it. */
export interface Stream {
  names: AttributeName[];
  stride: number;
  /** Of its one attribute, if that is not floats. */
  encoding?: Encoding;
}

/** In merged geometry, which of its meshes a vertex belongs to. */
const MEMBER_LOCATION = ATTRIBUTE_NAMES.length;

const ROWS = ATTRIBUTE_NAMES.length;

export function attributeSetOf(mesh: Mesh): AttributeSet {
  let set = (encodingSetOf.get(mesh) ?? 0) << ROWS;
  for (let row = 0; row < ROWS; row++) {
    if (mesh.attributes[ATTRIBUTE_NAMES[row]]) set |= 1 << row;
  }
  return set;
}

export function attributeSetFrom(names: readonly AttributeName[], encodingSet = 0): AttributeSet {
  return names.reduce(
    (set, name) => set | (1 << ATTRIBUTE_NAMES.indexOf(name)),
    encodingSet << ROWS,
  );
}

function namesIn(set: AttributeSet): AttributeName[] {
  return ATTRIBUTE_NAMES.filter((_, row) => set & (1 << row));
}

export function streamsOf(set: AttributeSet): Stream[] {
  const streams: Stream[] = [];
  for (const name of namesIn(set)) {
    const { stream, components } = VERTEX_ATTRIBUTES[name];
    const encoding = encodingSets[set >> ROWS][name];
    streams[stream] ??= { names: [], stride: 0, encoding };
    streams[stream].names.push(name);
    streams[stream].stride += encoding?.words ?? components;
  }
  return streams.filter(Boolean);
}

export function bufferLayouts(set: AttributeSet, merged: boolean): GPUVertexBufferLayout[] {
  const layouts = streamsOf(set).map(({ names, stride, encoding }): GPUVertexBufferLayout => {
    let end = 0;
    const attributes = names.map((name): GPUVertexAttribute => {
      const { components } = VERTEX_ATTRIBUTES[name];
      const offset = end;
      end += components * 4;
      const shaderLocation = ATTRIBUTE_NAMES.indexOf(name);
      const format = (encoding?.format ?? `float32x${components}`) as GPUVertexFormat;
      return { format, offset, shaderLocation };
    });
    return { arrayStride: stride * 4, attributes };
  });
  if (merged) {
    layouts.push({
      arrayStride: 4,
      attributes: [{ format: 'uint32', offset: 0, shaderLocation: MEMBER_LOCATION }],
    });
  }
  return layouts;
}

/** The declarations that shaders/raster/vertex.wgsl leaves to the vertex layout. */
export function vertexInterface(set: AttributeSet, merged: boolean, varying?: string): string {
  const names = namesIn(set);
  const encodings = encodingSets[set >> ROWS];
  const fields = (of: Encodings = {}): string =>
    names
      .map((name) => {
        const type = of[name]?.type ?? `vec${VERTEX_ATTRIBUTES[name].components}f`;
        return `@location(${ATTRIBUTE_NAMES.indexOf(name)}) ${name}: ${type},`;
      })
      .join('');
  const copy = (of: Encodings = {}): string =>
    names.map((name) => `out.${name} = ${of[name]?.decode ?? `in.${name}`};`).join('');
  const toVertex = 'var out: Vertex; out.color = vec4f(1); out.detail.x = -1;';
  const free = MEMBER_LOCATION;
  return `
const HAS_NORMAL = ${names.includes('normal')};
const HAS_TANGENT = ${names.includes('normal') && names.includes('tangent')};
const HAS_DETAIL = ${names.includes('detail')};
struct VertexInput {
  @builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32, ${fields(encodings)}
  ${merged ? `@location(${free}) member: u32` : ''}
}
struct Varyings {
  @builtin(position) @invariant pixel: vec4f, ${fields()}
  @location(${free}) local: vec3f,
  @location(${free + 1}) @interpolate(flat) material: u32,
  @location(${free + 2}) @interpolate(flat) flags: u32,
  @location(${free + 3}) @interpolate(flat) scale: f32,
  ${varying ? `@location(${free + 4}) ${varying}` : ''}
}
fn entryOf(in: VertexInput) -> u32 { return in.instance${merged ? ' + in.member' : ''}; }
fn readVertex(in: VertexInput) -> Vertex { ${toVertex} ${copy(encodings)} out.local = out.position; return out; }
fn fromVaryings(in: Varyings) -> Vertex { ${toVertex} ${copy()} out.local = in.local; return out; }
fn toVaryings(in: Vertex) -> Varyings { var out: Varyings; ${copy()} out.local = in.local; return out; }`;
}
