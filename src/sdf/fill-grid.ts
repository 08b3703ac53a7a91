import bakeShader from '../../shaders/sdf/bake.wgsl';
import { TaosError } from '../base/errors.js';
import { TimeSlicer } from '../base/time-slicer.js';
import type { TriangleBvh } from '../geometry/bvh/triangle-bvh.js';
import { Gpu } from '../gpu/gpu.js';
import { polled } from '../gpu/queue.js';
import { runInSlices } from './gpu-slices.js';
import type { Grid } from './grid.js';

/** Voxels along each edge of a workgroup, as in the shader. */
const BLOCK = 4;
/** The size of the shader's `BakeSlice`, and where its `firstBlock` lies. */
const SLICE_BYTES = 32;
const FIRST_BLOCK_OFFSET = 20;
/** A copy of this size between the CPU and the GPU takes a few milliseconds. */
const COPY_BYTES = 4 << 20;

export function bakePipelineOf(device: GPUDevice): Promise<GPUComputePipeline> {
  return Gpu.of(device).keep('SDF bake', () => {
    const module = device.createShaderModule({ label: 'SDF bake', code: bakeShader.join('\n') });
    return device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  });
}

/** What one bake holds on the GPU. */
class BakeMemory {
  readonly field: GPUTexture;
  readonly slice: GPUBuffer;
  readonly inputs: GPUBuffer[];
  readonly readback: GPUBuffer;
  readonly bytesPerRow: number;
  /** How many layers of the field `readback` holds. */
  readonly layers: number;

  constructor(device: GPUDevice, inputs: ArrayBufferView[], { dimensions }: Grid) {
    const [width, height, depth] = dimensions;
    const buffer = (size: number, usage: number): GPUBuffer =>
      device.createBuffer({ label: 'SDF bake', size, usage: usage | GPUBufferUsage.COPY_DST });
    this.field = device.createTexture({
      label: 'SDF',
      dimension: '3d',
      size: dimensions,
      format: 'r32float',
      usage:
        GPUTextureUsage.STORAGE_BINDING |
        GPUTextureUsage.TEXTURE_BINDING |
        GPUTextureUsage.COPY_SRC,
    });
    this.slice = buffer(SLICE_BYTES, GPUBufferUsage.UNIFORM);
    this.inputs = inputs.map(({ byteLength }) => buffer(byteLength, GPUBufferUsage.STORAGE));
    this.bytesPerRow = Math.ceil((width * 4) / 256) * 256;
    this.layers = Math.min(Math.floor(COPY_BYTES / (this.bytesPerRow * height)), depth);
    this.readback = buffer(this.bytesPerRow * height * this.layers, GPUBufferUsage.MAP_READ);
  }

  destroyBuffers(): void {
    for (const buffer of [this.slice, this.readback, ...this.inputs]) buffer.destroy();
  }
}

async function upload(
  queue: GPUQueue,
  buffers: GPUBuffer[],
  inputs: ArrayBufferView[],
  slicer: TimeSlicer,
): Promise<void> {
  for (const [index, { buffer, byteOffset, byteLength }] of inputs.entries()) {
    for (let done = 0; done < byteLength; done += COPY_BYTES) {
      const size = Math.min(COPY_BYTES, byteLength - done);
      queue.writeBuffer(buffers[index], done, buffer, byteOffset + done, size);
      if (slicer.due) await slicer.pause();
    }
  }
}

async function readBack(device: GPUDevice, memory: BakeMemory): Promise<Float32Array> {
  const { field, readback, bytesPerRow } = memory;
  const { width, height, depthOrArrayLayers: depth } = field;
  const values = new Float32Array(width * height * depth);
  for (let z = 0; z < depth; z += memory.layers) {
    const layers = Math.min(memory.layers, depth - z);
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer(
      { texture: field, origin: [0, 0, z] },
      { buffer: readback, bytesPerRow, rowsPerImage: height },
      [width, height, layers],
    );
    device.queue.submit([encoder.finish()]);
    await polled(device.queue, readback.mapAsync(GPUMapMode.READ));
    const mapped = readback.getMappedRange();
    for (let row = 0; row < height * layers; row++) {
      values.set(new Float32Array(mapped, row * bytesPerRow, width), (z * height + row) * width);
    }
    readback.unmap();
  }
  return values;
}

/** Computes every voxel of `grid`, which lies in the BVH's space. */
export async function fillGrid(
  device: GPUDevice,
  bvh: TriangleBvh,
  grid: Grid,
  signal: AbortSignal | undefined,
  onProgress: (share: number) => void,
): Promise<{ texture: GPUTexture; values: Float32Array }> {
  const { queue } = device;
  const gpu = Gpu.of(device);
  const pipeline = await bakePipelineOf(device);
  const inputs = [bvh.bounds, bvh.patches, bvh.positions, bvh.indices];
  let memory!: BakeMemory;
  const allocated = gpu.guardMemory(() => (memory = new BakeMemory(device, inputs, grid)));
  try {
    await allocated;
    onProgress(0);
    await upload(queue, memory.inputs, inputs, new TimeSlicer(signal));
    signal?.throwIfAborted();
    queue.writeBuffer(
      memory.slice,
      0,
      Float32Array.of(...grid.corner, grid.voxelSize, grid.offset),
    );
    const resources = [memory.slice, memory.field.createView(), ...memory.inputs];
    const bindGroup = gpu.bindGroup(pipeline.getBindGroupLayout(0), resources);
    const submit = (firstBlock: number, count: number): void => {
      queue.writeBuffer(memory.slice, FIRST_BLOCK_OFFSET, Uint32Array.of(firstBlock));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass({ label: 'SDF bake' });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(count);
      pass.end();
      queue.submit([encoder.finish()]);
    };

    const blocks = grid.dimensions.reduce((product, side) => product * Math.ceil(side / BLOCK), 1);
    for await (const done of runInSlices(queue, blocks, submit)) {
      onProgress(done / blocks);
      signal?.throwIfAborted();
    }
    const values = await readBack(device, memory);
    signal?.throwIfAborted();
    return { texture: memory.field, values };
  } catch (error) {
    memory.field.destroy();
    // Once the memory is there, WebGPU rejects a promise only for a lost device.
    if (!(error instanceof DOMException) || error === signal?.reason) throw error;
    const message = `The GPU was lost while it baked an SDF: ${error.message}`;
    throw new TaosError('device-lost', message, { cause: error });
  } finally {
    memory.destroyBuffers();
  }
}
