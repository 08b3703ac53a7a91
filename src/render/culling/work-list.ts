// What the culling kernels go through: each block of each instance, and the bin that it is drawn in.
import { entryOf } from '../../base/maps.js';
import { idOf } from '../../base/identity.js';
import { rowsOf, wordsOf } from '../../geometry/lod/layout.js';
import type { Gpu } from '../../gpu/gpu.js';
import { namesIn } from '../../gpu/vertex-layout.js';
import { type Draw, slotCountOf, trianglesIn, type Variant } from '../gpu-scene/draw.js';
import type { MaterialBinding } from '../gpu-scene/materials.js';
import { blocksOf } from './lod-store.js';

/** What an unindexed draw can number. That is some 200 million triangles in view. */
const MOST_RECORDS = 2 ** 21;

/** The meshlets that one draw call can take. */
export interface Bin {
  variant: Variant;
  binding: MaterialBinding;
  page: GPUBuffer;
  /** For each block of each instance: the slot and the block's row. */
  items: number[];
  /** No view needs more. */
  meshlets: number;
}

/** As `Share` in shaders/culling/lists.wgsl. */
export interface Share {
  page: GPUBuffer;
  firstBin: number;
  endBin: number;
  firstItem: number;
  endItem: number;
}

/** The most that any may have, so that together they have at most `total`. */
function evenLimit(wants: number[], total: number): number {
  let left = total;
  for (const [served, want] of [...wants].sort((a, b) => a - b).entries()) {
    const even = Math.floor(left / (wants.length - served));
    if (want > even) return even;
    left -= want;
  }
  return Infinity;
}

function binsOf(gpu: Gpu, draws: Draw[]): Bin[] {
  const bins = new Map<string, Bin>();
  for (const { variant, binding, instances } of draws) {
    let bin: Bin | undefined;
    for (const instance of instances) {
      const copies = slotCountOf(instance);
      for (const { page, row, meshlets } of blocksOf(gpu, instance.mesh)!) {
        if (bin?.page !== page) {
          const key = `${idOf(page)} ${idOf(variant)} ${binding.id}`;
          bin = entryOf(bins, key, () => ({ variant, binding, page, items: [], meshlets: 0 }));
        }
        for (let copy = 0; copy < copies; copy++) bin.items.push(instance.slot + copy, row);
        bin.meshlets += copies * meshlets;
      }
    }
  }
  return [...bins.values()].sort((a, b) => idOf(a.page) - idOf(b.page));
}

export class WorkList {
  /** Those that the bins stand for. */
  readonly draws: Set<Draw>;
  /** By page. */
  readonly bins: Bin[];
  readonly shares: Share[] = [];
  /** `work` in shaders/culling/lists.wgsl. */
  readonly rows: Uint32Array<ArrayBuffer>;
  readonly records: number = 0;
  /** Whether a view could need more records than there are. */
  readonly mayOverflow: boolean;
  /** At full detail. */
  readonly triangles: number;

  /** Takes those of the draws whose levels of detail are ready. */
  constructor(gpu: Gpu, candidates: Draw[]) {
    const isReady = ({ variant, meshes, instances }: Draw): boolean =>
      variant.merged
        ? instances.every(({ mesh }) => blocksOf(gpu, mesh))
        : blocksOf(gpu, meshes[0]) !== undefined;
    const draws = candidates.filter(isReady);
    const bins = (this.bins = binsOf(gpu, draws));
    this.draws = new Set(draws);
    this.triangles = trianglesIn(draws);
    const wants = bins.map(({ meshlets }) => meshlets);
    const limit = evenLimit(wants, MOST_RECORDS);
    this.mayOverflow = limit < Infinity;

    const length = bins.reduce((sum, { items }) => sum + items.length / 2, bins.length);
    const rows = (this.rows = new Uint32Array(length * 4));
    const floats = new Float32Array(rows.buffer);
    let end = bins.length;
    for (const [number, { variant, page, items, meshlets }] of bins.entries()) {
      const room = Math.min(meshlets, limit);
      rows.set([this.records, room, 0, rowsOf(wordsOf(namesIn(variant.attributes)))], number * 4);
      floats[number * 4 + 2] = variant.structure.doubleSided ? 0 : variant.mirrored ? -1 : 1;
      this.records += room;
      if (this.shares.at(-1)?.page !== page)
        this.shares.push({ page, firstBin: number, endBin: 0, firstItem: end, endItem: 0 });
      for (let at = 0; at < items.length; at += 2, end++) {
        rows[end * 4] = items[at];
        rows[end * 4 + 1] = items[at + 1];
        rows[end * 4 + 2] = number;
      }
      items.length = 0;
      Object.assign(this.shares.at(-1)!, { endBin: number + 1, endItem: end });
    }
  }
}
