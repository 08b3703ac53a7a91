import type { Reading } from '../reading.js';

/**
 * Gives memory back at once where the browser can. The collector might wait until the work is over.
 * Not for what came from `fetch` or in a message: Chrome would keep that, and only stop counting it.
 */
export function free({ buffer }: ArrayBufferView): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

/**
 * Grows a page at a time, so it is never copied, and shrinks from its start as it is used up. Its
 * pages count towards the limit on decoded bytes.
 */
export abstract class PagedList<Page> {
  protected readonly pages: Page[] = [];
  /** The memory of each page that has some of its own. */
  readonly #memory: (ArrayBufferView | undefined)[] = [];
  #released = 0;

  constructor(
    protected readonly context: Reading,
    private readonly pageSize: number,
  ) {}

  /** Nothing before this index may be read again. */
  release(index = Infinity): void {
    const end = Math.min(Math.floor(index / this.pageSize), this.pages.length);
    for (; this.#released < end; this.#released++) {
      this.own(this.#released, undefined);
      delete this.pages[this.#released];
    }
  }

  /** Gives a page this memory, in place of what it had. */
  protected own(page: number, memory: ArrayBufferView | undefined): void {
    const old = this.#memory[page];
    this.context.reserve((memory?.byteLength ?? 0) - (old?.byteLength ?? 0));
    this.#memory[page] = memory;
    if (old) free(old);
  }
}
