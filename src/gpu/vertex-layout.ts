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

export function namesIn(set: AttributeSet): AttributeName[] {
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

function fieldsOf(set: AttributeSet, encodings: Encodings = {}): string {
  return namesIn(set)
    .map((name) => {
      const type = encodings[name]?.type ?? `vec${VERTEX_ATTRIBUTES[name].components}f`;
      return `@location(${ATTRIBUTE_NAMES.indexOf(name)}) ${name}: ${type},`;
    })
    .join('');
}

function copiesOf(set: AttributeSet, encodings: Encodings = {}): string {
  return namesIn(set)
    .map((name) => `out.${name} = ${encodings[name]?.decode ?? `in.${name}`};`)
    .join('');
}

/** How shaders/raster/vertex.wgsl reads the buffers of `bufferLayouts`. */
export function vertexInput(set: AttributeSet, merged: boolean): string {
  const encodings = encodingSets[set >> ROWS];
  return `
struct VertexInput {
  @builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32, ${fieldsOf(set, encodings)}
  ${merged ? `@location(${MEMBER_LOCATION}) member: u32` : ''}
}
fn slotOf(in: VertexInput) -> u32 { return drawLists[in.instance${merged ? ' + in.member' : ''}]; }
fn readVertex(in: VertexInput) -> Vertex { var out = defaultVertex(); ${copiesOf(set, encodings)} out.local = out.position; return out; }`;
}

/** The other declarations that shaders/raster/vertex.wgsl leaves to the vertex layout. */
export function vertexInterface(set: AttributeSet, varying?: string): string {
  const names = namesIn(set);
  const free = MEMBER_LOCATION;
  return `
const HAS_NORMAL = ${names.includes('normal')};
const HAS_TANGENT = ${names.includes('normal') && names.includes('tangent')};
const HAS_DETAIL = ${names.includes('detail')};
struct Varyings {
  @builtin(position) @invariant pixel: vec4f, ${fieldsOf(set)}
  @location(${free}) local: vec3f,
  @location(${free + 1}) @interpolate(flat) material: u32,
  @location(${free + 2}) @interpolate(flat) flags: u32,
  @location(${free + 3}) @interpolate(flat) scale: f32,
  ${varying ? `@location(${free + 4}) ${varying}` : ''}
}
fn defaultVertex() -> Vertex { var out: Vertex; out.color = vec4f(1); out.detail.x = -1; return out; }
fn fromVaryings(in: Varyings) -> Vertex { var out = defaultVertex(); ${copiesOf(set)} out.local = in.local; return out; }
fn toVaryings(in: Vertex) -> Varyings { var out: Varyings; ${copiesOf(set)} out.local = in.local; return out; }`;
}
