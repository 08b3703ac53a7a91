/** Hands out ranges of a line of numbered places. A range keeps its place until it is freed. */
export class RangeAllocator {
  /** No place from here on is in use. */
  end = 0;
  used = 0;
  /** The holes before `end`: each one's end by its start, and the reverse. */
  readonly #ends = new Map<number, number>();
  readonly #starts = new Map<number, number>();

  /** Returns where the range starts, or -1 if it would reach beyond `capacity`. */
  allocate(length: number, capacity = Infinity): number {
    const start = this.#takeHole(length) ?? this.end;
    if (start + length > capacity) return -1;
    this.end = Math.max(this.end, start + length);
    this.used += length;
    return start;
  }

  free(start: number, length: number): void {
    if (length === 0) return;
    this.used -= length;
    const from = this.#starts.get(start) ?? start;
    const to = this.#ends.get(start + length) ?? start + length;
    this.#forgetHole(from, start);
    this.#forgetHole(start + length, to);
    if (to === this.end) this.end = from;
    else this.#noteHole(from, to);
  }

  #takeHole(length: number): number | undefined {
    for (const [start, end] of this.#ends) {
      if (end - start < length) continue;
      this.#forgetHole(start, end);
      if (start + length < end) this.#noteHole(start + length, end);
      return start;
    }
  }

  #noteHole(start: number, end: number): void {
    this.#ends.set(start, end);
    this.#starts.set(end, start);
  }

  #forgetHole(start: number, end: number): void {
    this.#ends.delete(start);
    this.#starts.delete(end);
  }
}
