import { TaosError } from '../../base/errors.js';
import { TimeSlicer } from '../../base/time-slicer.js';
import { mirrors, type Vec3 } from '../../base/vectors.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/resource-scope.js';
import { isMirrored, triangleCountOf } from '../../scene/snapshot.js';
import type { SceneBvh } from '../../scene/scene-bvh.js';
import { type SurfaceWriter, surfaceWriterOf } from './traced-surfaces.js';

/** As `triangles` in shaders/tracing/traversal.wgsl. */
const RECORD_LENGTH = 4;
/** Triangles between two looks at the clock, and words in one upload. */
const BATCH = 4096;
const UPLOAD_WORDS = 2 ** 20;

/** `rows` gives each part's row in the table of materials. */
async function packTriangles(
  { snapshot, order, indices, firstTriangles }: SceneBvh,
  rows: readonly number[],
  slicer: TimeSlicer,
): Promise<Uint32Array> {
  const places = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) {
    places[order[place]] = place;
    if (place % BATCH === 0 && slicer.due) await slicer.pause();
  }
  const endOf = (index: number): number => firstTriangles[index + 1] ?? order.length;
  const writers: SurfaceWriter[] = [];
  let surface = order.length * RECORD_LENGTH;
  let words = surface;
  for (const [index, placed] of snapshot.entries()) {
    writers.push(surfaceWriterOf(placed, rows[index]));
    words += writers[index].length * (endOf(index) - firstTriangles[index]);
    if (slicer.due) await slicer.pause();
  }
  const records = new Uint32Array(Math.ceil(words / RECORD_LENGTH) * RECORD_LENGTH);
  const vertices: Vec3 = [0, 0, 0];
  for (const [index, placed] of snapshot.entries()) {
    const { mesh } = placed.part;
    const count = triangleCountOf(mesh);
    const first = firstTriangles[index];
    const end = endOf(index);
    const writer = writers[index];
    const { pose, instances } = placed;
    const partMirrored = isMirrored(pose);
    let mirrored = partMirrored;
    for (let triangle = first; triangle < end; triangle++) {
      const own = (triangle - first) % count;
      const instance = Math.floor((triangle - first) / count);
      if (instances && own === 0) mirrored = partMirrored !== mirrors(instances, 16 * instance);
      const at = places[triangle] * RECORD_LENGTH;
      for (let k = 0; k < 3; k++) {
        const corner = own * 3 + (mirrored ? (3 - k) % 3 : k);
        vertices[k] = mesh.indices ? mesh.indices[corner] : corner;
        records[at + k] = indices[places[triangle] * 3 + k];
      }
      records[at + 3] = surface;
      writer.write(records, surface, vertices, instance);
      surface += writer.length;
      if (triangle % BATCH === 0 && slicer.due) await slicer.pause();
    }
  }
  return records;
}

/** A scene's BVH and triangles on the GPU. */
export class TracedTriangles implements Resource {
  /** The nodes, the triangles and their positions. */
  readonly buffers: GPUBuffer[] = [];

  private constructor(readonly origin: Vec3) {}

  static async upload(
    gpu: Gpu,
    bvh: SceneBvh,
    rows: readonly number[],
    signal: AbortSignal,
  ): Promise<TracedTriangles> {
    const slicer = new TimeSlicer(signal);
    const records = await packTriangles(bvh, rows, slicer);
    if (records.byteLength > gpu.device.limits.maxStorageBufferBindingSize) {
      throw new TaosError('limit-exceeded', 'The triangles do not fit in one GPU buffer.');
    }
    const triangles = new TracedTriangles(bvh.origin);
    try {
      for (const array of [bvh.links, records, bvh.positions] as Uint32Array<ArrayBuffer>[]) {
        let buffer!: GPUBuffer;
        await gpu.guardMemory(() =>
          triangles.buffers.push((buffer = gpu.storageBuffer('BVH', array.byteLength))),
        );
        for (let done = 0; done < array.length; done += UPLOAD_WORDS) {
          gpu.device.queue.writeBuffer(buffer, done * 4, array.subarray(done, done + UPLOAD_WORDS));
          if (slicer.due) await slicer.pause();
        }
      }
      signal.throwIfAborted();
      return triangles;
    } catch (error) {
      triangles.destroy();
      throw error;
    }
  }

  get bytes(): number {
    return this.buffers.reduce((sum, { size }) => sum + size, 0);
  }

  destroy(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }
}
