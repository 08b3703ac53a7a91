import { idOf } from '../../base/identity.js';
import { buildLods } from '../../geometry/lod/build.js';
import { meshletCountOf, ROW_BITS, ROW_BYTES } from '../../geometry/lod/layout.js';
import { lodWorkers } from '../../geometry/lod/workers.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource, ResourceScope } from '../../gpu/resource-scope.js';
import { uploadInSlices } from '../../gpu/upload.js';

/** Where a block of meshlets lies on the GPU. */
export interface StoredBlock {
  page: GPUBuffer;
  row: number;
  meshlets: number;
}

/** The batch that has each mesh, or will have it. Every scene on the device shares them. */
function batchesOf(gpu: Gpu): WeakMap<Mesh, LodBatch> {
  return gpu.keep('levels of detail', () => new WeakMap());
}

/** Fills pages in order, none with more than `most` bytes. */
function inPages(blocks: Uint32Array[], most: number): Uint32Array[][] {
  const pages: Uint32Array[][] = [];
  let used = Infinity;
  for (const block of blocks) {
    if (used + block.byteLength > most) {
      pages.push([]);
      used = 0;
    }
    pages.at(-1)!.push(block);
    used += block.byteLength;
  }
  return pages;
}

/** The levels of detail of meshes that came at the same time. They stay until the last has left. */
export class LodBatch implements Resource {
  /** Empty until all are uploaded. */
  blocks = new Map<Mesh, StoredBlock[]>();
  /** Never settles if the batch is destroyed first. */
  readonly built: Promise<void>;
  readonly #pages: GPUBuffer[] = [];
  readonly #abort = new AbortController();

  constructor(
    private readonly gpu: Gpu,
    private readonly meshes: Mesh[],
  ) {
    for (const mesh of meshes) batchesOf(gpu).set(mesh, this);
    this.built = new Promise((resolve, reject) => {
      this.#build().then(resolve, (error) => {
        this.#freePages();
        if (!this.#abort.signal.aborted) reject(error);
      });
    });
  }

  get bytes(): number {
    return this.#pages.reduce((sum, { size }) => sum + size, 0);
  }

  destroy(): void {
    this.#abort.abort();
    this.#freePages();
    for (const mesh of this.meshes) batchesOf(this.gpu).delete(mesh);
  }

  #freePages(): void {
    for (const page of this.#pages.splice(0)) page.destroy();
  }

  async #build(): Promise<void> {
    const { gpu } = this;
    const { signal } = this.#abort;
    const { limits, queue } = gpu.device;
    const built = [...(await buildLods(this.meshes, lodWorkers, signal))];
    const blocks = built.flatMap(([, own]) => own);
    const most = Math.min(limits.maxStorageBufferBindingSize, ROW_BYTES * 2 ** ROW_BITS);
    const stored = new Map<Uint32Array, StoredBlock>();
    for (const share of inPages(blocks, most)) {
      signal.throwIfAborted();
      const size = share.reduce((sum, { byteLength }) => sum + byteLength, 0);
      await gpu.guardMemory(() => this.#pages.push(gpu.storageBuffer('meshlets', size)));
      const page = this.#pages.at(-1)!;
      let offset = 0;
      for (const block of share) {
        await uploadInSlices(block, (at, piece) => {
          if (!signal.aborted) queue.writeBuffer(page, offset + at, piece);
          return !signal.aborted;
        });
        stored.set(block, { page, row: offset / ROW_BYTES, meshlets: meshletCountOf(block) });
        offset += block.byteLength;
      }
    }
    signal.throwIfAborted();
    this.blocks = new Map(built.map(([mesh, own]) => [mesh, own.map((it) => stored.get(it)!)]));
  }
}

export function blocksOf(gpu: Gpu, mesh: Mesh): StoredBlock[] | undefined {
  return batchesOf(gpu).get(mesh)?.blocks.get(mesh);
}

export function hasBatch(gpu: Gpu, mesh: Mesh): boolean {
  return batchesOf(gpu).has(mesh);
}

/** Makes `resources` hold the batches of these meshes alone. Those that have none get a new one. */
export function holdLods(gpu: Gpu, resources: ResourceScope, meshes: Mesh[]): LodBatch[] {
  const missing = meshes.filter((mesh) => !hasBatch(gpu, mesh));
  const batches = new Set(meshes.flatMap((mesh) => batchesOf(gpu).get(mesh) ?? []));
  if (missing.length > 0) batches.add(new LodBatch(gpu, missing));
  return resources.renew(() =>
    [...batches].map((batch) => resources.hold(`levels of detail ${idOf(batch)}`, () => batch)),
  );
}
