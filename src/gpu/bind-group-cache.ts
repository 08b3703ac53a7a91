import type { Gpu } from './gpu.js';

export type Bindable = GPUBuffer | GPUSampler | GPUTextureView;

/** Enough for a pass that takes turns among three textures. */
const REMEMBERED = 6;

/** Bind groups of one layout, made anew only when the resources are new. */
export class BindGroupCache {
  readonly #recent: { resources: Bindable[]; group: GPUBindGroup }[] = [];

  constructor(
    private readonly gpu: Gpu,
    readonly layout: GPUBindGroupLayout,
  ) {}

  of(...resources: Bindable[]): GPUBindGroup {
    for (const entry of this.#recent) {
      let same = 0;
      while (same < resources.length && resources[same] === entry.resources[same]) same++;
      if (same === resources.length) return entry.group;
    }
    const group = this.gpu.bindGroup(this.layout, resources);
    if (this.#recent.unshift({ resources, group }) > REMEMBERED) this.#recent.pop();
    return group;
  }
}
