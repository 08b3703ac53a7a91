import { TaosError } from '../base/errors.js';
import { nextTask } from '../base/time-slicer.js';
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
import type { Holdings, Resource } from './holdings.js';
import { idOf } from './identity.js';
import { attributeSetOf, type Stream, streamsOf } from './vertex-layout.js';

/** What one task may upload before the page gets a turn. */
const BYTES_PER_TASK = 8 << 20;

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
export class StoredGeometry implements Resource {
  readonly vertexBuffers: GPUBuffer[];
  readonly indexBuffer?: GPUBuffer;
  readonly indexFormat: GPUIndexFormat = 'uint32';
  readonly cornerCount: number;
  /** Set while a large upload is spread over several tasks. */
  loading?: Promise<void>;
  bytes = 0;
  readonly #uploads: [GPUBuffer, Uint8Array<ArrayBuffer>][] = [];
  #destroyed = false;

  constructor(
    private readonly gpu: Gpu,
    meshes: readonly Mesh[],
    asEdges: boolean,
  ) {
    const vertexCount = meshes.reduce((sum, mesh) => sum + vertexCountOf(mesh), 0);
    const streams: ArrayBufferView[] = streamsOf(attributeSetOf(meshes[0])).map((stream) =>
      packStream(meshes, stream, vertexCount),
    );
    if (meshes.length > 1) streams.push(packMembers(meshes, vertexCount));
    this.vertexBuffers = streams.map((data) => this.#allocate(data, GPUBufferUsage.VERTEX));
    this.cornerCount = vertexCount;
    if (asEdges || meshes.length > 1 || meshes[0].indices) {
      const corners = packIndices(meshes, vertexCount);
      const indices = asEdges ? edgesOf(corners, vertexCount) : corners;
      this.indexBuffer = this.#allocate(indices, GPUBufferUsage.INDEX);
      if (indices instanceof Uint16Array) this.indexFormat = 'uint16';
      this.cornerCount = indices.length;
    }
    if (!this.#uploadSome()) this.loading = this.#uploadRest();
  }

  destroy(): void {
    this.#destroyed = true;
    for (const buffer of this.vertexBuffers) buffer.destroy();
    this.indexBuffer?.destroy();
  }

  #allocate(data: ArrayBufferView, usage: GPUBufferUsageFlags): GPUBuffer {
    const { device } = this.gpu;
    const size = Math.ceil(data.byteLength / 4) * 4;
    const largest = device.limits.maxBufferSize;
    if (size > largest) {
      throw new TaosError(
        'limit-exceeded',
        `A mesh needs a buffer of ${size} bytes, and this GPU allows ${largest}. Split the mesh.`,
      );
    }
    let bytes = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    if (size > bytes.length) {
      const padded = new Uint8Array(size);
      padded.set(bytes);
      bytes = padded;
    }
    const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    this.#uploads.push([buffer, bytes]);
    this.bytes += size;
    return buffer;
  }

  /** Returns whether the upload is complete. */
  #uploadSome(): boolean {
    for (let budget = BYTES_PER_TASK; budget > 0 && this.#uploads.length > 0;) {
      const [buffer, rest] = this.#uploads.pop()!;
      const piece = rest.subarray(0, budget);
      this.gpu.device.queue.writeBuffer(buffer, buffer.size - rest.length, piece);
      if (rest.length > budget) this.#uploads.push([buffer, rest.subarray(budget)]);
      budget -= piece.length;
    }
    return this.#uploads.length === 0;
  }

  async #uploadRest(): Promise<void> {
    do await nextTask();
    while (!this.#destroyed && !this.#uploadSome());
    this.loading = undefined;
  }
}

/** A mesh whose arrays were released cannot be uploaded again, so it keeps its buffers. */
function uploadForGood(gpu: Gpu, mesh: Mesh, asEdges: boolean): StoredGeometry {
  const kept = gpu.keep('released meshes', () => new WeakMap<Mesh, StoredGeometry>());
  if (!kept.has(mesh)) {
    kept.set(mesh, new StoredGeometry(gpu, [mesh], asEdges));
    const { attributes } = mesh;
    for (const name of Object.keys(attributes) as (keyof typeof attributes)[]) {
      attributes[name] &&= new Float32Array(0);
    }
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
  holdings: Holdings,
  meshes: readonly Mesh[],
  asEdges: boolean,
): StoredGeometry {
  const key = `geometry ${asEdges} ${meshes.map(idOf)}`;
  if (!isReleased(meshes[0])) {
    return holdings.hold(key, () => new StoredGeometry(gpu, meshes, asEdges));
  }
  const geometry = uploadForGood(gpu, meshes[0], asEdges);
  holdings.hold(key, () => ({ bytes: geometry.bytes, destroy: () => {} }));
  return geometry;
}
