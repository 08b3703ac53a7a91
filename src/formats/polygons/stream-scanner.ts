import type { Sliced } from '../../base/sliced.js';
import type { Reading } from '../reading.js';
import { joined } from './joined.js';
import type { AskForMaterials, Unfinished } from './looks.js';
import { free } from './paged-list.js';
import { lastLineStart, TextScanner } from './text-scanner.js';

/** A file as it comes. */
export interface FileStream {
  /** It holds at least so many bytes. A response's length may be that of its compression. */
  leastSize: number;
  /** Whether that is its size for certain. */
  isExact: boolean;
  /** Undefined at the end. The first block holds at least what told the format. */
  next(): Promise<Uint8Array | undefined>;
  /** Takes back a block that has been copied, to fill it again. */
  recycle?(block: Uint8Array): void;
}

/** Reads one format, and keeps none of the file that it has passed. */
export type StreamReader = (
  stream: FileStream,
  context: Reading,
  askForMaterials: AskForMaterials,
) => Promise<Unfinished>;

/**
 * A scanner whose `bytes` are a window on a stream. Work that is given to `run` asks before it reads,
 * as in `if (scanner.lacks(4)) yield;`, and the window has moved on by the time that it resumes.
 */
export class StreamScanner extends TextScanner {
  /** On `bytes`. */
  view: DataView;
  /** How much of the file lies before `bytes`. */
  #passed = 0;
  /** The last `bytes` that it made itself. */
  #window?: Uint8Array;
  #wanted = 0;
  #ended = false;
  #lastLineStart?: number;

  private constructor(
    private readonly stream: FileStream,
    start: Uint8Array,
    context: Reading,
  ) {
    super(start, context);
    this.view = new DataView(start.buffer, start.byteOffset, start.length);
    this.#ended = stream.isExact && start.length === stream.leastSize;
  }

  static async open(stream: FileStream, context: Reading): Promise<StreamScanner> {
    return new StreamScanner(stream, (await stream.next()) ?? new Uint8Array(), context);
  }

  /** How many bytes are still to be read, at the least. */
  get leastLeft(): number {
    return Math.max(this.stream.leastSize - this.#passed, this.bytes.length) - this.at;
  }

  /** Whether `leastLeft` is all that is left. */
  get knowsSize(): boolean {
    return this.#ended || this.stream.isExact;
  }

  /** Whether to yield before reading so many bytes. If they are still missing then, the file has ended. */
  lacks(count: number): boolean {
    if (this.#ended || this.at + count <= this.bytes.length) return false;
    this.#wanted = count;
    return true;
  }

  /** Whether the window may end inside this line. Ask again after yielding, as a line has any length. */
  lacksLine(): boolean {
    if (this.#ended || this.at < (this.#lastLineStart ??= lastLineStart(this.bytes))) return false;
    return this.lacks(2 * (this.bytes.length - this.at) + 1);
  }

  override moveTo(bytes: Uint8Array): void {
    super.moveTo(bytes);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#lastLineStart = undefined;
  }

  async run<Result>(work: Sliced<Result>): Promise<Result> {
    const { slicer } = this.context;
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
      if (this.#wanted > 0) await this.#fill();
      if (slicer.due) await slicer.pause();
    }
  }

  async #fill(): Promise<void> {
    const rest = this.bytes.subarray(this.at);
    const blocks: Uint8Array[] = [];
    let { length } = rest;
    while (length < this.#wanted && !this.#ended) {
      const block = await this.stream.next();
      if (block) blocks.push(block);
      else this.#ended = true;
      length += block?.length ?? 0;
    }
    this.#wanted = 0;
    this.#passed += this.at;
    const old = this.#window;
    this.moveTo((this.#window = joined([rest, ...blocks])));
    if (old) free(old);
    if (blocks.length > 0) this.stream.recycle?.(blocks[0]);
  }
}
