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
const MORPHED_NAMES = Object.keys(MORPHED) as (keyof typeof MORPHED)[];
const HEADER_LENGTH = 10;
/** The shader reads four numbers wherever an attribute starts. */
const OVERREAD = 4;

interface DeformationLayout {
  /** Where in a morphed vertex each attribute starts, or -1. */
  fields: number[];
  /** Numbers for one vertex in one morph target. */
  vertexStride: number;
  /** Numbers for one vertex in all the targets, with its influences. */
  perVertex: number;
}

function deformationLayoutOf({ influences, morphTargets = [] }: Mesh): DeformationLayout {
  let vertexStride = 0;
  const fields = MORPHED_NAMES.map((name) => {
    if (!morphTargets.some((target) => target[name])) return -1;
    vertexStride += MORPHED[name];
    return vertexStride - MORPHED[name];
  });
  const perVertex = (influences?.perVertex ?? 0) * 2 + vertexStride * morphTargets.length;
  return { fields, vertexStride, perVertex };
}

/** The most vertices of a mesh whose deformation fits in so many words. */
export function mostDeformedVertices(mesh: Mesh, words: number): number {
  return (words - HEADER_LENGTH - OVERREAD) / deformationLayoutOf(mesh).perVertex;
}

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

function packDeformation(mesh: Mesh): Int32Array<ArrayBuffer> {
  const { influences, morphTargets = [] } = mesh;
  const vertexCount = vertexCountOf(mesh);
  const { fields, vertexStride, perVertex } = deformationLayoutOf(mesh);
  const morphStart = (influences?.joints.length ?? 0) * 2;
  const targetStride = vertexCount * vertexStride;
  const data = new Int32Array(HEADER_LENGTH + vertexCount * perVertex + OVERREAD);
  data.set([influences?.perVertex ?? 0, morphStart, targetStride, vertexStride, ...fields]);
  const numbers = new Float32Array(data.buffer, HEADER_LENGTH * 4);
  for (let i = 0; influences && i < influences.joints.length; i++) {
    numbers[i * 2] = influences.joints[i];
    numbers[i * 2 + 1] = influences.weights[i];
  }
  morphTargets.forEach((target, index) => {
    MORPHED_NAMES.forEach((name, field) => {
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
  return data;
}

/** A mesh's influences and morph targets on the GPU, and what bounds them on the CPU. */
export class DeformedMesh implements Resource {
  readonly bytes: number;
  /** One for each piece. */
  readonly groups: GPUBindGroup[];
  readonly jointSpheres: Float64Array;
  readonly morphReaches: number[];
  readonly #buffers: GPUBuffer[];

  constructor(gpu: Gpu, mesh: Mesh, pieces = [mesh]) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    this.#buffers = pieces.map((piece) => {
      const data = packDeformation(piece);
      const buffer = gpu.device.createBuffer({ size: data.byteLength, usage });
      gpu.device.queue.writeBuffer(buffer, 0, data);
      return buffer;
    });
    this.bytes = this.#buffers.reduce((sum, { size }) => sum + size, 0);
    this.groups = this.#buffers.map((it) => gpu.bindGroup(gpu.layout(['vertexStorage']), [it]));
    this.jointSpheres = Float64Array.from(jointSpheres(mesh));
    this.morphReaches = morphReaches(mesh);
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
  }
}
