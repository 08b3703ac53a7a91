import { TaosError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { TimeSlicer } from '../base/time-slicer.js';
import { limitError, limitsOf, type LoadOptions } from './load-options.js';
import { piecesOf, type ReadPiece, Transfer } from './transfer.js';
import { unescapeUri } from './unescape-uri.js';
import { Watchdog } from './watchdog.js';

/** What progress takes a file to hold until its size is known. */
const GUESSED_BYTES = 2 ** 18;

/** A browser may know kinds of image that Taos does not, so a file up to this size is read anyway. */
const MAX_UNKNOWN_BYTES = 2 ** 20;

/** Tells from a file's start whether it is of a kind that can be read. */
export type KindTest = (start: Uint8Array) => boolean;

/** Holds all the files of one load to `maxBytes`, and turns their arrival into one fraction. */
export class DownloadMeter {
  /** Bytes still to come. It starts above 0 because a file may name others. */
  outstanding = 2 ** 16;
  #claimed = 0;
  #fraction = 0;

  constructor(
    readonly options: LoadOptions,
    readonly watchdog = new Watchdog(),
  ) {}

  claim(bytes: number, name: string): void {
    const limits = limitsOf(this.options);
    this.#claimed += bytes;
    if (bytes > 0 && this.#claimed > limits.maxBytes)
      throw limitError(name, 'maxBytes', this.#claimed, limits);
  }

  /** Covers a share of the way that is left, so learning of more bytes never moves it back. */
  advance(bytes: number): void {
    this.#fraction += ((1 - this.#fraction) * bytes) / (bytes + this.outstanding);
    this.options.onProgress?.(this.#fraction);
  }
}

interface Pieces {
  /** Undefined at the end. */
  next(read?: ReadPiece): Promise<Uint8Array | undefined>;
  close?(): void;
}

/** One file on its way. Its start can be read before its end has come. */
export class Download {
  /** Where the file came from, after redirects. */
  url?: string;
  /** Whether it was read with `take`, and so cannot be read again. */
  taken = false;
  #pieces?: Pieces;
  #buffer: Uint8Array = new Uint8Array();
  /** What came after `#buffer` was full, as a compressed response's length says little. */
  #overflow: Uint8Array[] = [];
  #filled = 0;
  #received = 0;
  #expected = 0;
  #outstanding = 0;
  #hinted = 0;
  #overflowed = false;
  #watchers: [length: number, tell: (bytes: Uint8Array) => void][] = [];

  constructor(
    readonly name: string,
    private readonly meter: DownloadMeter,
    /** Whether its load cannot end without it. */
    readonly essential = true,
  ) {
    this.#setOutstanding(GUESSED_BYTES);
  }

  /** Whether there is a picture without it, as there is without all that is beside a page's model. */
  get dispensable(): boolean {
    return !this.essential || this.meter.options.home !== undefined;
  }

  /** Whether all of it has come. */
  get ended(): boolean {
    return !this.#pieces;
  }

  get leastSize(): number {
    return this.#expected;
  }

  get received(): number {
    return this.#received;
  }

  /** Announces a size: one beyond the limit is refused before it is fetched. */
  expect(size: number): void {
    if (size <= this.#expected) return;
    this.meter.claim(size - this.#expected, this.name);
    this.#expected = size;
    this.#setOutstanding(size - this.#received);
  }

  /** What the file itself says that it holds. It counts only where the response's length fails. */
  hint(size: number): void {
    this.#hinted = size;
    if (!this.#overflowed || !this.#pieces || size <= this.#received) return;
    this.expect(size);
    // With room for all of it, its parts can be read as they come.
    const start = this.#buffer.subarray(0, this.#filled);
    (this.#buffer = new Uint8Array(size)).set(start);
  }

  /** Takes the file from memory. */
  hold(bytes: Uint8Array): void {
    this.expect(bytes.length);
    this.#buffer = bytes;
    this.#filled = this.#received = bytes.length;
    this.#setOutstanding(0);
  }

  stream(body: ReadableStream<Uint8Array>, size: number): void {
    const next = piecesOf(body);
    const fail = (cause: unknown): never => {
      throw new TaosError('network', `${this.name}: the file can no longer be read.`, { cause });
    };
    this.#begin({ next: (read) => next(read).catch(fail) }, size);
  }

  async fetch(url: string, options = this.meter.options): Promise<void> {
    if (/^data:/i.test(url)) {
      // Decoded here because a content security policy may forbid fetching it.
      const { decodeDataUri } = await lazy(() => import('./data-uri.js'));
      return this.hold(await decodeDataUri(url, this, options.signal));
    }
    const transfer = new Transfer(url, this, options, this.meter.watchdog);
    const { headers, url: reached } = await transfer.open();
    const size = headers.has('content-encoding') ? 0 : Number(headers.get('content-length'));
    this.url = reached || url;
    this.#begin(transfer, size > 0 ? size : 0);
  }

  /** Everything so far, once that is at least `length` bytes or the whole file. */
  async read(length = Infinity): Promise<Uint8Array> {
    const slicer = new TimeSlicer(this.meter.options.signal);
    while (this.#pieces && this.#received < length) {
      await this.#pull();
      if (slicer.due) await slicer.pause();
    }
    return this.soFar();
  }

  /**
   * The next piece and where it ends, for a reader that has had `soFar`. From then on none of the
   * file is kept, and one that is cut off comes again from its start.
   */
  async take(read?: ReadPiece): Promise<[piece: Uint8Array | undefined, end: number]> {
    this.taken = true;
    this.#buffer = new Uint8Array();
    await this.#pull(read);
    return [this.#overflow.pop(), this.#received];
  }

  /** What the next request must repeat. */
  rewind(): Promise<Uint8Array> {
    if (this.taken) this.#filled = this.#received = 0;
    return this.soFar();
  }

  /** The whole file, or only the start of a large one of no known kind, for its decoder to refuse. */
  async readIfKnown(isKnown?: KindTest): Promise<Uint8Array> {
    if (!isKnown) return this.read();
    const start = await this.read(MAX_UNKNOWN_BYTES);
    if (this.ended || isKnown(start)) return this.read();
    this.discard();
    // A copy, which frees the room that was made for the rest.
    return start.slice();
  }

  async soFar(): Promise<Uint8Array> {
    if (this.#filled < this.#received) {
      const slicer = new TimeSlicer(this.meter.options.signal);
      const pieces = [this.#buffer.subarray(0, this.#filled), ...this.#overflow.splice(0)];
      this.#buffer = new Uint8Array(this.#received);
      this.#filled = 0;
      for (const piece of pieces) {
        this.#fill(piece);
        if (slicer.due) await slicer.pause();
      }
    }
    return this.#buffer.subarray(0, this.#filled);
  }

  /** Watches a `read` that is under way. Never resolves unless that many bytes come in one piece. */
  whenFilled(length: number): Promise<Uint8Array> {
    return new Promise((tell) => {
      if (this.#filled >= length) tell(this.#buffer);
      else if (this.#pieces) this.#watchers.push([length, tell]);
    });
  }

  /** Tells the meter that no more will come. */
  close(): void {
    this.#pieces?.close?.();
    this.#pieces = undefined;
    this.#setOutstanding(0);
  }

  /** Closes a file that will not be used, which then counts for nothing towards `maxBytes`. */
  discard(): void {
    this.close();
    this.meter.claim(-this.#expected, this.name);
    this.#expected = 0;
  }

  #begin(pieces: Pieces, size: number): void {
    this.#pieces = pieces;
    this.expect(size);
    this.#buffer = new Uint8Array(size);
  }

  async #pull(read?: ReadPiece): Promise<void> {
    const piece = await this.#pieces?.next(read);
    if (piece) this.#append(piece);
    else this.close();
  }

  #append(chunk: Uint8Array): void {
    const received = (this.#received += chunk.length);
    const left = Math.max(this.#expected, this.#hinted) - received;
    if (received <= this.#buffer.length) {
      this.#fill(chunk);
      this.#watchers = this.#watchers.filter(
        ([length, tell]) => length > received || tell(this.#buffer),
      );
    } else {
      this.#overflowed = true;
      this.expect(Math.max(received, this.#hinted));
      this.#overflow.push(chunk);
    }
    this.#setOutstanding(left >= 0 ? left : GUESSED_BYTES + received);
    // The first chunk may bring the hint, which is worth waiting for.
    if (left >= 0 || received > chunk.length) this.meter.advance(chunk.length);
  }

  #fill(piece: Uint8Array): void {
    this.#buffer.set(piece, this.#filled);
    this.#filled += piece.length;
  }

  #setOutstanding(bytes: number): void {
    this.meter.outstanding += bytes - this.#outstanding;
    this.#outstanding = bytes;
  }
}

/** A short name for messages. */
export function nameOfUrl(url: string): string {
  if (/^data:/i.test(url)) return 'The data: URL';
  if (/^blob:/i.test(url)) return url;
  return unescapeUri(url.split(/[?#]/)[0].split('/').pop() || url);
}
