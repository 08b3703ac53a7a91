import { StorageTable } from '../../gpu/storage-table.js';
import { type Draw, type Instance, slotCountOf } from './draw.js';
import { inTreeOrder, placeIn } from './draw-order.js';

/** With more changes than this to one draw, it is quicker to write its list anew. */
export const MOST_EDITS = 64;
/** A list of copies has room to grow by this share. */
const SPARE = 1 / 8;

function writeSlots(entries: Uint32Array, at: number, instance: Instance): number {
  const count = slotCountOf(instance);
  for (let copy = 0; copy < count; copy++) entries[at + copy] = instance.slot + copy;
  return at + count;
}

/**
 * Each draw's slots, in step with its `instances`. An entry of 0 hides a merged mesh that has left.
 * A few changes are made in place, and after more the list is left for `commit` to write.
 */
export class DrawLists extends StorageTable {
  readonly #unwritten = new Set<Draw>();

  /** In a merged draw, the instances must know their `member`. */
  insert(draw: Draw, arrivals: Instance[]): void {
    const { instances, variant } = draw;
    const count = variant.merged ? 0 : arrivals.reduce((sum, it) => sum + slotCountOf(it), 0);
    const fits = instances.length > 0 && draw.entryCount + count <= draw.entryRoom;
    if (!fits || arrivals.length > MOST_EDITS) this.#unwritten.add(draw);
    if (this.#unwritten.has(draw)) {
      draw.instances = instances.concat(arrivals).sort(inTreeOrder);
      return;
    }
    for (const instance of arrivals) {
      const place = placeIn(instances, instance);
      const at = variant.merged ? instance.member : this.#entryOf(draw, instances[place]);
      if (!variant.merged) this.#shift(draw, at, slotCountOf(instance));
      instances.splice(place, 0, instance);
      writeSlots(this.uints, draw.firstEntry + at, instance);
      this.touch(draw.firstEntry + at, slotCountOf(instance));
    }
  }

  /** The instances must have lost their `draw`. */
  remove(draw: Draw, leavers: Instance[]): void {
    if (leavers.length > MOST_EDITS) this.#unwritten.add(draw);
    if (this.#unwritten.has(draw)) {
      draw.instances = draw.instances.filter((instance) => instance.draw === draw);
      return;
    }
    for (const instance of leavers) {
      draw.instances.splice(draw.instances.indexOf(instance), 1);
      const count = slotCountOf(instance);
      if (draw.variant.merged) {
        this.uints[draw.firstEntry + instance.member] = 0;
        this.touch(draw.firstEntry + instance.member, 1);
      } else this.#shift(draw, this.#entryOf(draw, instance) + count, -count);
    }
  }

  drop(draw: Draw): void {
    this.#unwritten.delete(draw);
    this.free(draw.firstEntry, draw.entryRoom);
  }

  commit(): void {
    for (const draw of this.#unwritten) {
      const { variant, meshes, instances } = draw;
      this.free(draw.firstEntry, draw.entryRoom);
      draw.entryCount = variant.merged
        ? meshes.length
        : instances.reduce((sum, instance) => sum + slotCountOf(instance), 0);
      draw.entryRoom = Math.floor(draw.entryCount * (variant.merged ? 1 : 1 + SPARE));
      draw.firstEntry = this.allocate(draw.entryRoom);
    }
    this.fit();
    for (const draw of this.#unwritten) {
      const entries = this.#entriesOf(draw).fill(0);
      let at = 0;
      for (const instance of draw.instances) {
        at = writeSlots(entries, draw.variant.merged ? instance.member : at, instance);
      }
      this.touch(draw.firstEntry, draw.entryCount);
    }
    this.#unwritten.clear();
    this.upload();
  }

  #entriesOf({ firstEntry, entryCount }: Draw): Uint32Array {
    return this.uints.subarray(firstEntry, firstEntry + entryCount);
  }

  /** Where an instance's entries start. Without one, where the list ends. */
  #entryOf(draw: Draw, instance?: Instance): number {
    return instance ? this.#entriesOf(draw).indexOf(instance.slot) : draw.entryCount;
  }

  /** Moves the entries from `from` on. */
  #shift(draw: Draw, from: number, by: number): void {
    const start = draw.firstEntry + from;
    this.uints.copyWithin(start + by, start, draw.firstEntry + draw.entryCount);
    this.touch(start + by, draw.entryCount - from);
    draw.entryCount += by;
  }
}
