import { TaosError } from '../../base/errors.js';
import {
  type Bounds,
  boundsOfPositions,
  centerOf,
  emptyBounds,
  includePoint,
  isEmpty,
  sizeOf,
} from '../../geometry/bounds.js';
import { type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/resource-scope.js';

/** The attributes that can morph and their greatest sizes, as in shaders/gpu-scene/deform.wgsl. */
const MORPHED = { position: 3, normal: 3, tangent: 3, uv0: 2, uv1: 2, color: 4 } as const;
const HEADER_LENGTH = 10;
/** The shader reads four numbers wherever an attribute starts. */
const OVERREAD = 4;

/** For each joint that moves any vertices: its index, and their centre and radius. */
function jointSpheres({ attributes: { position }, influences }: Mesh): number[] {
  if (!influences) return [];
  const { perVertex, joints, weights } = influences;
  const boxes: Bounds[] = [];
  for (let i = 0; i < joints.length; i++) {
    if (weights[i] === 0) continue;
    while (boxes.length <= joints[i]) boxes.push(emptyBounds());
    const at = Math.floor(i / perVertex) * 3;
    includePoint(boxes[joints[i]], position[at], position[at + 1], position[at + 2]);
  }
  return boxes.flatMap((box, joint) =>
    isEmpty(box) ? [] : [joint, ...centerOf(box), Math.hypot(...sizeOf(box)) / 2],
  );
}

/** The most that each morph target moves a vertex. */
function morphReaches({ morphTargets = [] }: Mesh): number[] {
  return morphTargets.map(({ position }) => {
    if (!position?.length) return 0;
    const { min, max } = boundsOfPositions(position);
    return Math.hypot(...min.map((low, axis) => Math.max(-low, max[axis])));
  });
}

/** A mesh's influences and morph targets on the GPU, and what bounds them on the CPU. */
export class DeformedMesh implements Resource {
  readonly bytes: number;
  readonly group: GPUBindGroup;
  readonly jointSpheres: Float64Array;
  readonly morphReaches: number[];
  readonly #buffer: GPUBuffer;

  constructor(gpu: Gpu, mesh: Mesh) {
    const { influences, morphTargets = [] } = mesh;
    const vertexCount = vertexCountOf(mesh);
    const names = Object.keys(MORPHED) as (keyof typeof MORPHED)[];
    let vertexStride = 0;
    const fields = names.map((name) => {
      if (!morphTargets.some((target) => target[name])) return -1;
      vertexStride += MORPHED[name];
      return vertexStride - MORPHED[name];
    });
    const morphStart = (influences?.joints.length ?? 0) * 2;
    const targetStride = vertexCount * vertexStride;
    const length = HEADER_LENGTH + morphStart + targetStride * morphTargets.length + OVERREAD;
    this.bytes = length * 4;
    const largest = gpu.device.limits.maxStorageBufferBindingSize;
    if (this.bytes > largest) {
      const message = `A mesh's skin and morph targets take ${this.bytes} bytes, and this GPU allows ${largest}.`;
      throw new TaosError('limit-exceeded', message);
    }

    const data = new Int32Array(length);
    data.set([influences?.perVertex ?? 0, morphStart, targetStride, vertexStride, ...fields]);
    const numbers = new Float32Array(data.buffer, HEADER_LENGTH * 4);
    for (let i = 0; influences && i < influences.joints.length; i++) {
      numbers[i * 2] = influences.joints[i];
      numbers[i * 2 + 1] = influences.weights[i];
    }
    morphTargets.forEach((target, index) => {
      names.forEach((name, field) => {
        const offsets = target[name];
        if (!offsets) return;
        const size = offsets.length / vertexCount;
        const used = Math.min(size, MORPHED[name]);
        let to = morphStart + index * targetStride + fields[field];
        for (let from = 0; from < offsets.length; from += size, to += vertexStride) {
          for (let i = 0; i < used; i++) numbers[to + i] = offsets[from + i];
        }
      });
    });

    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    this.#buffer = gpu.device.createBuffer({ size: this.bytes, usage });
    gpu.device.queue.writeBuffer(this.#buffer, 0, data);
    this.group = gpu.bindGroup(gpu.layout(['vertexStorage']), [this.#buffer]);
    this.jointSpheres = Float64Array.from(jointSpheres(mesh));
    this.morphReaches = morphReaches(mesh);
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
