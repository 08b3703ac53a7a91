import cullShader from '../../../shaders/culling/cull-meshlets.wgsl';
import filterShader from '../../../shaders/culling/filter-triangles.wgsl';
import placeShader from '../../../shaders/culling/place-bins.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Kernel } from '../../gpu/kernel.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import { type View, viewLayout } from '../view.js';
import { pyramidKernels } from './depth-pyramid.js';
import { LAYOUT_CONSTANTS, sourceLayout } from './meshlet-source.js';
import type { WorkList } from './work-list.js';

/** As `Counters` in shaders/culling/lists.wgsl. */
export const TOTALS_BYTES = 32;
const TALLY_BYTES = 48;
const UNINDEXED_OFFSET = 20;

const TRIANGLE_BYTES = 12;
/** Filtering leaves about one triangle for each pixel in each layer of surfaces. */
const TRIANGLES_PER_PIXEL = { first: 1, most: 4 };

const listsLayout = (gpu: Gpu): GPUBindGroupLayout =>
  gpu.layout(['storage', 'writable', 'writable', 'writable']);
const pageLayout = (gpu: Gpu): GPUBindGroupLayout => gpu.layout(['storage', 'uniform']);
export const phaseLayout = (gpu: Gpu): GPUBindGroupLayout =>
  gpu.layout(['uniform', 'uint', 'uint']);

export interface Kernels {
  cull: Kernel;
  place: Kernel;
  filter: Kernel;
  pyramid: Kernel[];
}

export function cullingKernels(gpu: Gpu): Kernels {
  const layouts = [viewLayout, listsLayout, pageLayout, phaseLayout].map((of) => of(gpu));
  const compile = (shader: ShaderSource, name: string): Kernel =>
    gpu.pipelines.compute([LAYOUT_CONSTANTS, ...shader], name, layouts);
  return {
    cull: compile(cullShader, 'cullMeshlets'),
    place: compile(placeShader, 'placeBins'),
    filter: compile(filterShader, 'filterTriangles'),
    pyramid: pyramidKernels(gpu),
  };
}

/** The buffers that one work list is culled in. Views and phases take turns with them. */
export class Culler {
  readonly counters: GPUBuffer;
  readonly #work: GPUBuffer;
  readonly #records: GPUBuffer;
  readonly #shares: GPUBuffer[];
  readonly #pageGroups: GPUBindGroup[];
  readonly #sourceGroups: Map<GPUBuffer, GPUBindGroup>;
  readonly #lists: BindGroupCache;
  #indices?: GPUBuffer;
  /** Replaced in this frame, and so still in use. */
  readonly #retired: GPUBuffer[] = [];

  constructor(
    private readonly gpu: Gpu,
    readonly list: WorkList,
    readonly kernels: Kernels,
    /** The most triangles that a phase has needed indices for. */
    public wanted: number,
  ) {
    const { device } = gpu;
    const { STORAGE, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.counters = device.createBuffer({
      label: 'culling counters',
      size: TOTALS_BYTES + (list.bins.length + 1) * 2 * TALLY_BYTES,
      usage: STORAGE | INDIRECT | COPY_SRC | COPY_DST,
    });
    this.#work = gpu.storageBuffer('culling work', list.rows.byteLength);
    device.queue.writeBuffer(this.#work, 0, list.rows);
    this.#records = gpu.storageBuffer('visible meshlets', list.records * 8);
    this.#shares = list.shares.map(({ firstBin, endBin, firstItem, endItem }) => {
      const buffer = gpu.uniformBuffer(16);
      device.queue.writeBuffer(buffer, 0, Uint32Array.of(firstBin, endBin, firstItem, endItem));
      return buffer;
    });
    const pages = list.shares.map(({ page }) => page);
    this.#pageGroups = pages.map((it, i) => gpu.bindGroup(pageLayout(gpu), [it, this.#shares[i]]));
    this.#sourceGroups = new Map(
      pages.map((page) => [page, gpu.bindGroup(sourceLayout(gpu), [page, this.#records])]),
    );
    this.#lists = new BindGroupCache(gpu, listsLayout(gpu));
  }

  get bytes(): number {
    return this.#buffers.reduce((sum, { size }) => sum + size, 0);
  }

  /** Call before a view's first phase. */
  begin({ encoder, targets }: Frame, { size }: View): void {
    const { device } = this.gpu;
    const pixels = size[0] * size[1];
    const limit = device.limits.maxStorageBufferBindingSize / TRIANGLE_BYTES;
    const most = Math.min(pixels * TRIANGLES_PER_PIXEL.most, this.list.triangles, limit);
    const needed = Math.min(Math.max(this.wanted, pixels * TRIANGLES_PER_PIXEL.first), most);
    if (!this.#indices || this.#indices.size < Math.floor(needed) * TRIANGLE_BYTES) {
      const triangles = Math.floor(Math.min(Math.max(needed, this.wanted * 1.5), most));
      const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.INDEX;
      const shape = { label: 'visible triangles', size: triangles * TRIANGLE_BYTES, usage };
      if (this.#indices) this.#retired.push(this.#indices);
      this.gpu
        .guardMemory(() => (this.#indices = device.createBuffer(shape)))
        .catch(targets.onError);
    }
    encoder.clearBuffer(this.counters);
  }

  /** Records the kernels of one phase, whose own bind group is `phase`. */
  cull(pass: GPUComputePassEncoder, view: View, phase: GPUBindGroup): void {
    const { cull, place, filter } = this.kernels;
    const { shares, records } = this.list;
    const { cullingWorkgroups } = this.gpu.profile;
    pass.setBindGroup(0, view.bindGroup);
    pass.setBindGroup(1, this.#lists.of(this.#work, this.counters, this.#records, this.#indices!));
    pass.setBindGroup(3, phase);
    pass.setPipeline(cull.value!);
    shares.forEach(({ firstItem, endItem }, page) => {
      pass.setBindGroup(2, this.#pageGroups[page]);
      // These are a quarter as wide as the filter's.
      pass.dispatchWorkgroups(Math.min(endItem - firstItem, 4 * cullingWorkgroups));
    });
    for (let run = 0; run < 2; run++) {
      pass.setPipeline(place.value!);
      pass.dispatchWorkgroups(1);
      pass.setPipeline(filter.value!);
      for (const group of this.#pageGroups) {
        pass.setBindGroup(2, group);
        pass.dispatchWorkgroups(Math.min(records, cullingWorkgroups));
      }
    }
  }

  /** Draws what the last phase left in a bin, with the pipeline and the textures that are set. */
  drawBin(frame: Frame, pass: GPURenderPassEncoder, bin: number, late: boolean): void {
    const offset = TOTALS_BYTES + (bin * 2 + Number(late)) * TALLY_BYTES;
    pass.setBindGroup(2, this.#sourceGroups.get(this.list.bins[bin].page)!);
    pass.setIndexBuffer(this.#indices!, 'uint32');
    pass.drawIndexedIndirect(this.counters, offset);
    pass.drawIndirect(this.counters, offset + UNINDEXED_OFFSET);
    frame.draws += 2;
  }

  /** Call between frames. With `all`, it frees the indices too. */
  release(all: boolean): void {
    for (const buffer of this.#retired.splice(0)) buffer.destroy();
    if (!all) return;
    this.#indices?.destroy();
    this.#indices = undefined;
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
  }

  get #buffers(): GPUBuffer[] {
    const indices = this.#indices ? [this.#indices] : [];
    const lists = [this.counters, this.#work, this.#records];
    return [...lists, ...this.#shares, ...indices, ...this.#retired];
  }
}
