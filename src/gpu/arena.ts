import { TaosError } from '../base/errors.js';
import { nextTask } from '../base/time-slicer.js';
import type { Gpu } from './gpu.js';
import { RangeAllocator } from './range-allocator.js';
import type { Resource } from './resource-scope.js';
import { uploadInSlices } from './upload.js';

/** A shader can index any range as an array of `vec4`. */
const ALIGNMENT = 16;
/** A new page has room for later ranges: half of what the arena holds, within these bounds. */
const SMALLEST_PAGE = 64 << 10;
const LARGEST_SPARE_PAGE = 16 << 20;

interface Page {
  buffer: GPUBuffer;
  allocator: RangeAllocator;
  ranges: Set<Range>;
}

/** Bytes in an arena. `buffer` and `offset` change when it is moved, so read them at each use. */
export interface ArenaRange extends Resource {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  /** Set while the upload is spread over several tasks. */
  loading?: Promise<void>;
}

interface Range extends ArenaRange {
  buffer: GPUBuffer;
  offset: number;
  /** Absent once the range is destroyed. */
  page?: Page;
}

const sizeOf = (ranges: readonly Range[]): number =>
  ranges.reduce((sum, { bytes }) => sum + bytes, 0);

/** GPU memory for many arrays in a few large buffers. Adding or freeing one leaves the rest alone. */
export class Arena {
  /** Rises when ranges are moved. */
  version = 0;
  #pages = new Set<Page>();
  #moving: Promise<unknown> = Promise.resolve();
  #compactionDue = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly label: string,
    private readonly usage: GPUBufferUsageFlags = 0,
  ) {}

  allocate(byteLength: number): ArenaRange {
    const bytes = Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
    const largest = this.gpu.device.limits.maxBufferSize;
    if (bytes > largest) {
      const message = `A mesh needs a buffer of ${bytes} bytes, and this GPU allows ${largest}. Split the mesh.`;
      throw new TaosError('limit-exceeded', message);
    }
    const range = { bytes, destroy: () => this.#free(range) } as Range;
    let held = 0;
    for (const page of this.#pages) {
      if (this.#place(range, page)) return range;
      held += page.allocator.used;
    }
    const spare = Math.min(Math.max(held >>> 1, SMALLEST_PAGE), LARGEST_SPARE_PAGE);
    const page = this.#createPage(Math.max(bytes, spare));
    this.#pages.add(page);
    this.#place(range, page);
    return range;
  }

  /** Allocates a range and fills it. `prepare` may write `data` up to a byte, just before that is read. */
  store(data: ArrayBufferView, prepare?: (end: number) => void): ArenaRange {
    const range: Range = this.allocate(data.byteLength);
    range.loading = uploadInSlices(data, (at, piece) => {
      prepare?.(at + piece.length);
      if (range.page) this.gpu.device.queue.writeBuffer(range.buffer, range.offset + at, piece);
      return range.page !== undefined;
    })?.then(() => (range.loading = undefined));
    return range;
  }

  /** The one buffer that holds all of these, if there is one and a shader can bind it whole. */
  bufferOf(ranges: readonly ArenaRange[]): GPUBuffer | undefined {
    const [{ buffer }] = ranges;
    const bindable = buffer.size <= this.#largestBinding;
    return bindable && ranges.every((range) => range.buffer === buffer) ? buffer : undefined;
  }

  /** Moves the ranges so that `bufferOf` has an answer. Resolves to false if they are too large. */
  gather(ranges: readonly ArenaRange[]): Promise<boolean> {
    return this.#inTurn(async () => {
      const own = [...new Set<Range>(ranges)].filter(({ page }) => page);
      if (own.length === 0 || this.bufferOf(own)) return true;
      // Whole pages go if they fit, so that what another scene has gathered stays together.
      const pages = new Set(own.map(({ page }) => page!));
      const whole = [...pages].flatMap((page) => [...page.ranges]);
      const moved = [whole, own].find((list) => sizeOf(list) <= this.#largestBinding);
      if (moved) await this.#move(moved);
      return moved !== undefined;
    });
  }

  get #largestBinding(): number {
    const { maxStorageBufferBindingSize, maxBufferSize } = this.gpu.device.limits;
    return Math.min(maxStorageBufferBindingSize, maxBufferSize);
  }

  #createPage(bytes: number): Page {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = this.usage | STORAGE | COPY_SRC | COPY_DST;
    const size = bytes - (bytes % ALIGNMENT);
    const buffer = this.gpu.device.createBuffer({ label: this.label, size, usage });
    return { buffer, allocator: new RangeAllocator(), ranges: new Set() };
  }

  #place(range: Range, page: Page): boolean {
    const offset = page.allocator.allocate(range.bytes, page.buffer.size);
    if (offset < 0) return false;
    page.ranges.add(Object.assign(range, { page, offset, buffer: page.buffer }));
    return true;
  }

  #free(range: Range): void {
    const { page } = range;
    if (!page) return;
    range.page = undefined;
    page.ranges.delete(range);
    page.allocator.free(range.offset, range.bytes);
    if (page.ranges.size === 0) {
      page.buffer.destroy();
      this.#pages.delete(page);
    } else if (!this.#compactionDue && isSparse(page)) {
      this.#compactionDue = true;
      // Without the memory for a smaller page, the larger one stays.
      this.#inTurn(() => this.#compact()).catch(() => {});
    }
  }

  async #compact(): Promise<void> {
    this.#compactionDue = false;
    for (const page of [...this.#pages]) {
      if (page.ranges.size > 0 && isSparse(page)) await this.#move([...page.ranges]);
    }
  }

  /** Moves run one at a time, each in a task of its own, where no frame is half recorded. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.#moving.then(nextTask).then(work);
    this.#moving = turn.catch(() => {});
    return turn;
  }

  /** Into a new page, with a little room to spare. */
  async #move(ranges: Range[]): Promise<void> {
    const { device } = this.gpu;
    const bytes = sizeOf(ranges);
    const roomy = Math.min(bytes * 1.125 + SMALLEST_PAGE, this.#largestBinding);
    let page!: Page;
    await this.gpu.guardMemory(() => (page = this.#createPage(Math.max(roomy, bytes))));

    const encoder = device.createCommandEncoder();
    const left = ranges
      .filter((range) => range.page)
      .map((range) => ({ range, was: { ...range } }));
    for (const { range, was } of left) {
      was.page!.ranges.delete(range);
      was.page!.ranges.add(was);
      this.#place(range, page);
      encoder.copyBufferToBuffer(was.buffer, was.offset, range.buffer, range.offset, range.bytes);
    }
    device.queue.submit([encoder.finish()]);
    for (const { was } of left) this.#free(was);
    // It comes first, so that later ranges join those that were gathered.
    if (left.length > 0) this.#pages = new Set([page, ...this.#pages]);
    else page.buffer.destroy();
    this.version++;
  }
}

function isSparse({ allocator, buffer }: Page): boolean {
  return buffer.size > 4 * (allocator.used + SMALLEST_PAGE);
}
