import { TimeSlicer } from '../../base/time-slicer.js';
import { mirrors, type Vec3 } from '../../base/vectors.js';
import type { AttributeName } from '../../geometry/attributes.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/holdings.js';
import { isMirrored, type PlacedPart, triangleCountOf } from '../../scene/snapshot.js';
import type { SceneBvh } from '../../scene/scene-bvh.js';
import { leadingTextureOf } from './traced-materials.js';

/** As `Triangle` in shaders/occlusion/traversal.wgsl. */
const RECORD_LENGTH = 8;
/** Triangles between two looks at the clock, and words in one upload. */
const BATCH = 4096;
const UPLOAD_WORDS = 2 ** 20;

const bits = new Uint32Array(1);
const asFloat = new Float32Array(bits.buffer);

/** A positive number as a half float. */
function halfOf(value: number): number {
  asFloat[0] = Math.min(value, 60000);
  return value > 2 ** -14 ? ((bits[0] + 0x1000) >>> 13) - (112 << 10) : 0;
}

/** Writes a triangle's texture coordinates and colour, given its mesh's vertices. */
type SurfaceWriter = (records: Uint32Array, at: number, vertices: Vec3) => void;

function surfaceWriterOf({ part: { mesh, material } }: PlacedPart): SurfaceWriter {
  const texture = leadingTextureOf(material);
  const uvs = texture && mesh.attributes[`uv${texture.uvSet}` as AttributeName];
  const { color } = mesh.attributes;
  const cos = Math.cos(texture?.rotation ?? 0);
  const sin = Math.sin(texture?.rotation ?? 0);
  const coordinates: Vec3 = [0, 0, 0];
  return (records, at, vertices) => {
    for (let axis = 0; uvs && axis < 2; axis++) {
      const { scale, offset, sampler } = texture;
      for (let k = 0; k < 3; k++) {
        const u = uvs[vertices[k] * 2] * scale[0];
        const v = uvs[vertices[k] * 2 + 1] * scale[1];
        coordinates[k] = (axis ? cos * v - sin * u : cos * u + sin * v) + offset[axis];
      }
      // Half floats are fine enough only near zero, and a texture repeats after two at most.
      const clamped = (axis ? sampler.wrapV : sampler.wrapU) === 'clamp-to-edge';
      const start = clamped
        ? 0
        : 2 * Math.floor(Math.min(coordinates[0], coordinates[1], coordinates[2]) / 2);
      for (let k = 0; k < 3; k++) {
        const half =
          halfOf(Math.abs(coordinates[k] - start)) | (coordinates[k] < start ? 0x8000 : 0);
        records[at + 4 + k] |= half << (16 * axis);
      }
    }
    records[at + 7] = color ? 0 : 0xffffffff;
    for (let channel = 0; color && channel < 4; channel++) {
      let sum = 0;
      for (let k = 0; k < 3; k++) sum += color[vertices[k] * 4 + channel];
      records[at + 7] |= Math.round(Math.min(Math.max(sum / 3, 0), 1) * 255) << (8 * channel);
    }
  };
}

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
  const records = new Uint32Array(order.length * RECORD_LENGTH);
  const vertices: Vec3 = [0, 0, 0];
  for (const [index, placed] of snapshot.entries()) {
    const { mesh } = placed.part;
    const count = triangleCountOf(mesh);
    const first = firstTriangles[index];
    const end = firstTriangles[index + 1] ?? order.length;
    const writeSurface = surfaceWriterOf(placed);
    const { pose, instances } = placed;
    const partMirrored = isMirrored(pose);
    let mirrored = partMirrored;
    for (let triangle = first; triangle < end; triangle++) {
      const own = (triangle - first) % count;
      if (instances && own === 0) {
        mirrored = partMirrored !== mirrors(instances, (16 * (triangle - first)) / count);
      }
      const at = places[triangle] * RECORD_LENGTH;
      for (let k = 0; k < 3; k++) {
        const corner = own * 3 + (mirrored ? (3 - k) % 3 : k);
        vertices[k] = mesh.indices ? mesh.indices[corner] : corner;
        records[at + k] = indices[places[triangle] * 3 + k];
      }
      records[at + 3] = rows[index];
      writeSurface(records, at, vertices);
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
