/** Tells whether any of a fixed sequence of values differs from the last time round. */
export class Watch {
  readonly #seen: unknown[] = [];
  #next = 0;
  #changed = true;

  see(value: unknown): this {
    if (!Object.is(this.#seen[this.#next], value)) {
      this.#seen[this.#next] = value;
      this.#changed = true;
    }
    this.#next++;
    return this;
  }

  seeEach(values: ArrayLike<unknown> | null | undefined): this {
    this.see(values?.length);
    for (let i = 0; values && i < values.length; i++) this.see(values[i]);
    return this;
  }

  /** Makes this round, or the next, report a change. */
  force(): void {
    this.#changed = true;
  }

  /** Ends the round. */
  changed(): boolean {
    const changed = this.#changed;
    this.#changed = false;
    this.#next = 0;
    return changed;
  }
}
