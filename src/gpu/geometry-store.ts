import type { Vec3 } from '../base/vectors.js';
import { VERTEX_ATTRIBUTES } from '../geometry/attributes.js';
import { centerOf } from '../geometry/bounds.js';
import {
  allocateIndices,
  cornerCountOf,
  type Indices,
  type Mesh,
  vertexCountOf,
} from '../geometry/mesh.js';
import type { Gpu } from './gpu.js';
import type { ResourceScope } from './resource-scope.js';
import { idOf } from '../base/identity.js';
import { StoredBuffer } from './stored-buffer.js';
import { attributeSetOf, type Stream, streamsOf } from './vertex-layout.js';

/** A mesh this many times its own size from its origin would shake in single precision. */
const FAR_FROM_ORIGIN = 256;

/** What is subtracted from a mesh's positions on the GPU, and must be added to its transform. */
export function pivotOf({ bounds, influences }: Mesh): Vec3 | null {
  const { min, max } = bounds;
  const size = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  const reach = Math.max(Math.abs(min[0]), Math.abs(min[1]), Math.abs(min[2]));
  return !influences && size > 0 && reach > size * FAR_FROM_ORIGIN ? centerOf(bounds) : null;
}

function packStream(meshes: readonly Mesh[], stream: Stream, vertexCount: number): Float32Array {
  const { names, stride } = stream;
  const isPosition = names[0] === 'position';
  if (meshes.length === 1 && names.length === 1 && !(isPosition && pivotOf(meshes[0]))) {
    return meshes[0].attributes[names[0]]!;
  }
  const packed = new Float32Array(vertexCount * stride);
  let start = 0;
  for (const mesh of meshes) {
    const pivot = isPosition ? pivotOf(mesh) : null;
    let field = start;
    for (const name of names) {
      const values = mesh.attributes[name]!;
      const { components } = VERTEX_ATTRIBUTES[name];
      if (names.length === 1 && !pivot) packed.set(values, start);
      else {
        for (let from = 0, to = field; from < values.length; from += components, to += stride) {
          for (let i = 0; i < components; i++)
            packed[to + i] = values[from + i] - (pivot?.[i] ?? 0);
        }
      }
      field += components;
    }
    start += vertexCountOf(mesh) * stride;
  }
  return packed;
}

function packMembers(meshes: readonly Mesh[], vertexCount: number): Uint32Array {
  const members = new Uint32Array(vertexCount);
  let start = 0;
  meshes.forEach((mesh, member) => members.fill(member, start, (start += vertexCountOf(mesh))));
  return members;
}

function packIndices(meshes: readonly Mesh[], vertexCount: number): Indices {
  if (meshes.length === 1 && meshes[0].indices) return meshes[0].indices;
  const length = meshes.reduce((sum, mesh) => sum + cornerCountOf(mesh), 0);
  const packed = allocateIndices(length, vertexCount);
  let at = 0;
  let firstVertex = 0;
  for (const mesh of meshes) {
    const { indices } = mesh;
    const corners = cornerCountOf(mesh);
    for (let i = 0; i < corners; i++) packed[at++] = firstVertex + (indices ? indices[i] : i);
    firstVertex += vertexCountOf(mesh);
  }
  return packed;
}

function edgesOf(triangles: Indices, vertexCount: number): Indices {
  const lines = allocateIndices(triangles.length * 2, vertexCount);
  for (let i = 0; i < triangles.length; i++) {
    lines[i * 2] = triangles[i];
    lines[i * 2 + 1] = triangles[i % 3 === 2 ? i - 2 : i + 1];
  }
  return lines;
}

/** One mesh, or several with the same attributes merged into one draw, on the GPU. */
export interface StoredGeometry {
  vertexBuffers: GPUBuffer[];
  indexBuffer?: GPUBuffer;
  indexFormat: GPUIndexFormat;
  cornerCount: number;
  bytes: number;
  /** The upload, if it did not fit in one task. */
  loading?: Promise<unknown>;
}

type Hold = (key: string, create: () => StoredBuffer) => StoredBuffer;

function store(gpu: Gpu, hold: Hold, meshes: readonly Mesh[], asEdges: boolean): StoredGeometry {
  const [first] = meshes;
  const merged = meshes.length > 1;
  const name = `${meshes.map(idOf)}`;
  const vertexCount = meshes.reduce((sum, mesh) => sum + vertexCountOf(mesh), 0);
  const { VERTEX, INDEX } = GPUBufferUsage;

  const streams = streamsOf(attributeSetOf(first)).map((stream) => {
    // The parts of one model often index into the same arrays.
    const arrays = stream.names.map((attribute) => idOf(first.attributes[attribute]!));
    const pivot = stream.names[0] === 'position' && pivotOf(first);
    const key = `${stream.names} ${merged ? `of meshes ${name}` : `${arrays} ${pivot}`}`;
    return hold(key, () => new StoredBuffer(gpu, packStream(meshes, stream, vertexCount), VERTEX));
  });
  if (merged) {
    const members = (): StoredBuffer =>
      new StoredBuffer(gpu, packMembers(meshes, vertexCount), VERTEX);
    streams.push(hold(`members ${name}`, members));
  }
  let indices: StoredBuffer | undefined;
  if (asEdges || merged || first.indices) {
    indices = hold(`indices ${asEdges} ${name}`, () => {
      const corners = packIndices(meshes, vertexCount);
      return new StoredBuffer(gpu, asEdges ? edgesOf(corners, vertexCount) : corners, INDEX);
    });
  }

  const all = indices ? [...streams, indices] : streams;
  const uploads = all.flatMap(({ loading }) => loading ?? []);
  const geometry: StoredGeometry = {
    vertexBuffers: streams.map(({ buffer }) => buffer),
    indexBuffer: indices?.buffer,
    indexFormat: indices?.elementSize === 2 ? 'uint16' : 'uint32',
    cornerCount: indices?.length ?? vertexCount,
    bytes: all.reduce((sum, { bytes }) => sum + bytes, 0),
    loading: undefined,
  };
  if (uploads.length > 0) {
    geometry.loading = Promise.all(uploads).then(() => (geometry.loading = undefined));
  }
  return geometry;
}

/** A mesh whose arrays were released cannot be uploaded again, so its buffers live as long as it. */
function storeForGood(gpu: Gpu, mesh: Mesh, asEdges: boolean): StoredGeometry {
  const kept = gpu.keep('released meshes', () => new WeakMap<Mesh, StoredGeometry>());
  if (!kept.has(mesh)) {
    kept.set(
      mesh,
      store(gpu, (_, create) => create(), [mesh], asEdges),
    );
    const emptied = Object.entries(mesh.attributes).map(([name, values]) => [
      name,
      values?.slice(0, 0),
    ]);
    mesh.attributes = Object.fromEntries(emptied);
    mesh.indices &&= new Uint16Array(0);
  }
  return kept.get(mesh)!;
}

/** Deformed meshes keep their arrays, which their bounds are worked out from. */
export function isReleased(mesh: Mesh): boolean {
  return Boolean(mesh.releaseAfterUpload) && !mesh.influences && !mesh.morphTargets?.length;
}

export function holdGeometry(
  gpu: Gpu,
  resources: ResourceScope,
  meshes: readonly Mesh[],
  asEdges: boolean,
): StoredGeometry {
  const [first] = meshes;
  if (!isReleased(first)) return store(gpu, resources.hold.bind(resources), meshes, asEdges);
  const geometry = storeForGood(gpu, first, asEdges);
  resources.hold(`released ${idOf(first)}`, () => ({ bytes: geometry.bytes, destroy: () => {} }));
  return geometry;
}
