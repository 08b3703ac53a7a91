import type { Reading } from '../reading.js';
import { IndexList } from './index-list.js';

/** A corner is an index into each of four lists, in this order. */
export const POSITION = 0;
export const UV = 1;
export const NORMAL = 2;
export const COLOR = 3;
export type Slot = typeof POSITION | typeof UV | typeof NORMAL | typeof COLOR;

/** In place of an index. */
export const NONE = -1;

/** A list of corners. A slot takes no room while it is always `NONE`, or always the position's index. */
export class Corners {
  length = 0;
  readonly #positions: IndexList;
  readonly #slots: (IndexList | undefined)[];

  constructor(private readonly context: Reading) {
    this.#positions = new IndexList(context);
    this.#slots = [this.#positions, undefined, undefined, undefined];
  }

  get(corner: number, slot: Slot): number {
    const list = this.#slots[slot];
    return list ? list.get(corner) : NONE;
  }

  push(position: number, uv: number, normal: number, color: number): void {
    this.#pushTo(UV, uv, position);
    this.#pushTo(NORMAL, normal, position);
    this.#pushTo(COLOR, color, position);
    this.#positions.push(position);
    this.length++;
  }

  /** Not for a position. */
  set(corner: number, slot: Slot, index: number): void {
    if (this.get(corner, slot) !== index) this.#ownListOf(slot).set(corner, index);
  }

  /** As `get`, for a corner whose position is known. */
  beside(position: number, corner: number, slot: Slot): number {
    return this.#slots[slot] === this.#positions ? position : this.get(corner, slot);
  }

  /** Gives a function from a corner to a number that no index in the slot is below from there on. */
  floors(slot: Slot): (corner: number) => number {
    return this.#slots[slot]?.floors() ?? (() => NONE);
  }

  /** No corner before this one may be read again. */
  release(corner?: number): void {
    for (const list of this.#slots) list?.release(corner);
  }

  #pushTo(slot: Slot, index: number, position: number): void {
    const list = this.#slots[slot];
    if (list && list !== this.#positions) list.push(index);
    else if (index === (list ? position : NONE)) return;
    else if (this.length === 0 && index === position) this.#slots[slot] = this.#positions;
    else this.#ownListOf(slot).push(index);
  }

  #ownListOf(slot: Slot): IndexList {
    const list = this.#slots[slot];
    if (list && list !== this.#positions) return list;
    const own = new IndexList(this.context);
    for (let corner = 0; corner < this.length; corner++) own.push(this.get(corner, slot));
    return (this.#slots[slot] = own);
  }
}
