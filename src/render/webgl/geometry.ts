import { BufferAttribute, BufferGeometry, GLBufferAttribute, Sphere, Vector3 } from 'three';
import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import {
  ATTRIBUTE_NAMES,
  type AttributeName,
  VERTEX_ATTRIBUTES,
} from '../../geometry/attributes.js';
import { centerOf, sizeOf } from '../../geometry/bounds.js';
import {
  edgesOf,
  type Influences,
  type Mesh,
  pivotOf,
  vertexCountOf,
} from '../../geometry/mesh.js';
import { encodingsOf, IntegerEncoding } from '../../geometry/quantization.js';
import type { Resource, ResourceScope } from '../../gpu/resource-scope.js';
import type { Context } from './context.js';

const MORPHED = ['position', 'normal', 'color'] as const;
/** three blends this many joints for a vertex. */
const JOINTS = 4;
/** Uniform vectors that a vertex shader may need, besides one for each morph target. */
const VERTEX_VECTORS = 96;
/** See `assignRoles`. */
const MOST_MATERIALS = 3;
/** Only an allocation this large is worth waiting to hear about. */
const LARGE_BYTES = 2 ** 26;

/** The parts of a model often share arrays, and three would free a buffer with the first of them. */
class VertexBuffer implements Resource {
  readonly attribute: BufferAttribute;
  readonly bytes: number;
  readonly #handle: WebGLBuffer;

  constructor(
    private readonly context: Context,
    values: Float32Array,
    components: number,
    encoding?: IntegerEncoding,
  ) {
    const { gl } = context;
    const [data, fill] = encoding?.encode(values) ?? [values];
    fill?.(data.byteLength);
    this.#handle = gl.createBuffer();
    this.bytes = data.byteLength;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#handle);
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    if (this.bytes > LARGE_BYTES) context.checkMemory(`a mesh of ${this.bytes >> 20} MiB`);
    const count = values.length / components;
    const { componentType = gl.FLOAT, length = components, normalized } = encoding ?? {};
    const bytes = (this.bytes / (count * length) || 4) as 1 | 2 | 4;
    const attribute = new GLBufferAttribute(
      this.#handle,
      componentType,
      length,
      bytes,
      count,
      normalized,
    );
    this.attribute = attribute as unknown as BufferAttribute;
  }

  destroy(): void {
    this.context.gl.deleteBuffer(this.#handle);
  }
}

class Geometry extends BufferGeometry implements Resource {
  /** Of the indices and morph targets, which three uploads. */
  bytes = 0;

  destroy(): void {
    this.attributes = {};
    this.dispose();
  }
}

/** The heaviest joints of each vertex, or their weights scaled to sum to 1. */
function heaviest(
  { perVertex, joints, weights }: Influences,
  what: 'joints' | 'weights',
): Float32Array {
  if (perVertex === JOINTS) return what === 'joints' ? Float32Array.from(joints) : weights;
  const out = new Float32Array((joints.length / perVertex) * JOINTS);
  for (let from = 0, to = 0; from < joints.length; from += perVertex, to += JOINTS) {
    const kept = Array.from({ length: perVertex }, (_, i) => from + i)
      .sort((a, b) => weights[b] - weights[a])
      .slice(0, JOINTS);
    const sum = kept.reduce((total, at) => total + weights[at], 0) || 1;
    kept.forEach((at, i) => (out[to + i] = what === 'joints' ? joints[at] : weights[at] / sum));
  }
  return out;
}

function shifted(positions: Float32Array, pivot: Vec3): Float32Array {
  return positions.map((value, i) => value - pivot[i % 3]);
}

/** Each takes a layer of a texture, too. */
function mostMorphTargets(context: Context): number {
  const { gl, renderer } = context;
  return context.keep('most morph targets', () =>
    Math.min(
      renderer.capabilities.maxVertexUniforms - VERTEX_VECTORS,
      gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS),
    ),
  );
}

function addMorphTargets(context: Context, geometry: Geometry, mesh: Mesh): void {
  const targets = mesh.morphTargets?.slice(0, mostMorphTargets(context)) ?? [];
  const zeros = new Map<number, Float32Array>();
  geometry.morphTargetsRelative = true;
  // three packs these into one texture by their place in the list, so none before the last may be missing.
  const last = MORPHED.findLastIndex(
    (name) => mesh.attributes[name] && targets.some((target) => target[name]),
  );
  for (const name of MORPHED.slice(0, last + 1)) {
    const { components } = VERTEX_ATTRIBUTES[name];
    const length = vertexCountOf(mesh) * components;
    const none = (): Float32Array => entryOf(zeros, length, () => new Float32Array(length));
    geometry.morphAttributes[name] = targets.map(
      (target) => new BufferAttribute(target[name] ?? none(), components),
    );
    geometry.bytes += targets.length * vertexCountOf(mesh) * 16;
  }
}

function createGeometry(context: Context, mesh: Mesh, asEdges: boolean): Geometry {
  const geometry = new Geometry();
  let { indices } = mesh;
  if (asEdges) {
    const length = vertexCountOf(mesh);
    indices = edgesOf(indices ?? Uint32Array.from({ length }, (_, i) => i), length);
  }
  // To WebGL, the largest 16-bit index ends a strip, even in a list.
  if (indices instanceof Uint16Array && vertexCountOf(mesh) > 0xffff)
    indices = Uint32Array.from(indices);
  if (indices) geometry.setIndex(new BufferAttribute(indices, 1));
  geometry.bytes = indices?.byteLength ?? 0;
  addMorphTargets(context, geometry, mesh);
  // An object with a list of materials draws all of the mesh with each.
  for (let material = 0; material < MOST_MATERIALS; material++)
    geometry.addGroup(0, Infinity, material);
  const center = new Vector3(...(pivotOf(mesh) ? [0, 0, 0] : centerOf(mesh.bounds)));
  geometry.boundingSphere = new Sphere(center, Math.hypot(...sizeOf(mesh.bounds)) / 2);
  return geometry;
}

/** What three cannot draw of a mesh. */
export function leftOutOf(context: Context, { morphTargets, influences }: Mesh): string[] {
  const left = [];
  if (morphTargets?.some(({ uv0, uv1 }) => uv0 ?? uv1)) left.push('morphed UVs');
  if (morphTargets && morphTargets.length > mostMorphTargets(context))
    left.push(`all but a mesh's first ${mostMorphTargets(context)} morph targets`);
  if (influences && influences.perVertex > JOINTS)
    left.push(`all but the ${JOINTS} heaviest joints of a vertex`);
  return left;
}

/** three takes colours to be linear, and 16 bits are enough for that. */
function encodingOf(mesh: Mesh, name: AttributeName): IntegerEncoding | undefined {
  const encoding = encodingsOf(mesh)[name];
  return encoding?.kind === 'srgb8' ? new IntegerEncoding(name, 'unorm16') : encoding;
}

const threeName = (name: AttributeName): string => (name === 'uv0' ? 'uv' : name);

/** Its positions are less the mesh's pivot. */
export function holdGeometry(
  context: Context,
  resources: ResourceScope,
  mesh: Mesh,
  asEdges: boolean,
): BufferGeometry {
  const geometry = resources.hold(`geometry ${idOf(mesh)} ${asEdges}`, () =>
    createGeometry(context, mesh, asEdges),
  );
  const bind = (
    name: string,
    key: string,
    components: number,
    read: () => Float32Array,
    encoding?: IntegerEncoding,
  ): void => {
    const create = (): VertexBuffer => new VertexBuffer(context, read(), components, encoding);
    geometry.setAttribute(
      name,
      resources.hold(`${name} ${key} ${encoding?.kind}`, create).attribute,
    );
  };
  for (const name of ATTRIBUTE_NAMES) {
    const values = mesh.attributes[name];
    if (!values) continue;
    const pivot = name === 'position' && pivotOf(mesh);
    const read = (): Float32Array => (pivot ? shifted(values, pivot) : values);
    bind(
      threeName(name),
      `${idOf(values)} ${pivot}`,
      VERTEX_ATTRIBUTES[name].components,
      read,
      encodingOf(mesh, name),
    );
  }
  const { influences } = mesh;
  if (influences) {
    const key = `${idOf(influences.joints)} ${idOf(influences.weights)}`;
    bind('skinIndex', key, JOINTS, () => heaviest(influences, 'joints'));
    bind('skinWeight', key, JOINTS, () => heaviest(influences, 'weights'));
  }
  return geometry;
}
