import { entryOf } from '../base/maps.js';
import { VERTEX_ATTRIBUTES } from '../geometry/attributes.js';
import {
  allocateIndices,
  cornerCountOf,
  edgesOf,
  type Indices,
  type Mesh,
  pivotOf,
  vertexCountOf,
} from '../geometry/mesh.js';
import { Arena, type ArenaRange } from './arena.js';
import type { Gpu } from './gpu.js';
import { ResourceScope } from './resource-scope.js';
import { idOf } from '../base/identity.js';
import { attributeSetOf, type Stream, streamsOf } from './vertex-layout.js';

function packStream(meshes: readonly Mesh[], stream: Stream, vertexCount: number): Float32Array {
  const { names } = stream;
  const isPosition = names[0] === 'position';
  if (meshes.length === 1 && names.length === 1 && !(isPosition && pivotOf(meshes[0]))) {
    return meshes[0].attributes[names[0]]!;
  }
  const stride = names.length * VERTEX_ATTRIBUTES[names[0]].components;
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

/** One mesh, or several with the same attributes merged into one draw, in the geometry arena. */
export interface StoredGeometry {
  /** In the order of `streamsOf`. Merged geometry has one more, of members. */
  streams: ArenaRange[];
  indices?: ArenaRange;
  indexFormat: GPUIndexFormat;
  cornerCount: number;
  /** The upload, if it did not fit in one task. */
  loading?: Promise<unknown>;
  /** Of a mesh that is split. They are drawn in its place. */
  pieces?: StoredGeometry[];
}

/** A mesh that is too large for the device's buffers. */
export interface SplitMesh {
  pieces: Mesh[];
  hold(resources: ResourceScope, asEdges: boolean): StoredGeometry;
}

/** Null for a large mesh that was found to fit. */
export function splitMeshesOf(gpu: Gpu): WeakMap<Mesh, SplitMesh | null> {
  return gpu.keep('split meshes', () => new WeakMap());
}

/** Holds the vertices and indices of every scene on a device. */
export function geometryArena(gpu: Gpu): Arena {
  const { VERTEX, INDEX } = GPUBufferUsage;
  return gpu.keep('geometry arena', () => new Arena(gpu, 'geometry', VERTEX | INDEX));
}

function store(
  gpu: Gpu,
  resources: ResourceScope,
  meshes: readonly Mesh[],
  asEdges: boolean,
): StoredGeometry {
  const [first] = meshes;
  const merged = meshes.length > 1;
  const name = `${meshes.map(idOf)}`;
  const vertexCount = meshes.reduce((sum, mesh) => sum + vertexCountOf(mesh), 0);
  const cornerCount =
    meshes.reduce((sum, mesh) => sum + cornerCountOf(mesh), 0) * (asEdges ? 2 : 1);
  const hold = (key: string, pack: () => Parameters<Arena['store']>): ArenaRange =>
    resources.hold(key, () => geometryArena(gpu).store(...pack()));

  const streams = streamsOf(attributeSetOf(first)).map((stream) => {
    // The parts of one model often index into the same arrays.
    const arrays = stream.names.map((attribute) => idOf(first.attributes[attribute]!));
    const pivot = stream.names[0] === 'position' && pivotOf(first);
    const key = `${stream.names} ${stream.encoding?.format} ${merged ? `of meshes ${name}` : `${arrays} ${pivot}`}`;
    return hold(key, () => {
      const values = packStream(meshes, stream, vertexCount);
      return stream.encoding?.encode(values) ?? [values];
    });
  });
  if (merged) streams.push(hold(`members ${name}`, () => [packMembers(meshes, vertexCount)]));
  const geometry: StoredGeometry = { streams, indexFormat: 'uint32', cornerCount };
  if (asEdges || merged || first.indices) {
    geometry.indices = hold(`indices ${asEdges} ${name}`, () => {
      const corners = packIndices(meshes, vertexCount);
      return [asEdges ? edgesOf(corners, vertexCount) : corners];
    });
    const sample = asEdges || merged ? allocateIndices(0, vertexCount) : first.indices!;
    if (sample.BYTES_PER_ELEMENT === 2) geometry.indexFormat = 'uint16';
  }
  const uploads = [...streams, geometry.indices].flatMap((range) => range?.loading ?? []);
  if (uploads.length > 0) {
    geometry.loading = Promise.all(uploads).then(() => (geometry.loading = undefined));
  }
  return geometry;
}

/** A mesh whose owner frees its arrays cannot be uploaded again, so its ranges live as long as it. */
function storeForGood(gpu: Gpu, mesh: Mesh, asEdges: boolean): [StoredGeometry, number] {
  const { kept, reaper } = gpu.keep('meshes without arrays', () => ({
    kept: new WeakMap<Mesh, [StoredGeometry, number]>(),
    reaper: new FinalizationRegistry((resources: ResourceScope) => resources.release()),
  }));
  return entryOf(kept, mesh, () => {
    const resources = new ResourceScope(gpu);
    const geometry = store(gpu, resources, [mesh], asEdges);
    reaper.register(mesh, resources);
    mesh.onUploaded!();
    return [geometry, resources.bytes];
  });
}

export function holdGeometry(
  gpu: Gpu,
  resources: ResourceScope,
  meshes: readonly Mesh[],
  asEdges: boolean,
): StoredGeometry {
  const [first] = meshes;
  const split = meshes.length === 1 && splitMeshesOf(gpu).get(first);
  if (split) return split.hold(resources, asEdges);
  if (!first.onUploaded) return store(gpu, resources, meshes, asEdges);
  const [geometry, bytes] = storeForGood(gpu, first, asEdges);
  resources.hold(`kept ${idOf(first)}`, () => ({ bytes, destroy: () => {} }));
  return geometry;
}
