import { TaosError } from '../../base/errors.js';
import { normalizePath } from '../paths.js';
import type { Reading } from '../reading.js';
import { packedBytesOf, readDirectory, type ZipEntry } from './directory.js';
import { inflate } from './inflate.js';

export type { ZipEntry };

const STORED = 0;
const DEFLATED = 8;
/** Deflate expands at most 1,032 times, so a step gives no more than 17 MB. */
const PACKED_STEP = 2 ** 14;
const MAX_EXPANSION = 1032;
const STORED_STEP = 2 ** 18;

function* cut(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += STORED_STEP) yield bytes.subarray(at, at + STORED_STEP);
}

/** A zip in memory, whose files are unpacked on demand. It needs no DOM, so a worker can have one. */
export class ZipArchive {
  /** In the order in which they are stored. */
  readonly entries: ZipEntry[];
  readonly #byPath: Map<string, ZipEntry>;
  readonly #counted = new Set<ZipEntry>();
  #unpackedBytes = 0;

  constructor(
    readonly bytes: Uint8Array,
    private readonly reading: Reading,
  ) {
    this.entries = readDirectory(bytes, reading);
    this.#byPath = new Map(this.entries.map((entry) => [normalizePath(entry.path), entry]));
  }

  /** By its path from the archive's root, in any case. */
  find(path: string): ZipEntry | undefined {
    return this.#byPath.get(normalizePath(path));
  }

  /** A stored file is a view on the archive. */
  async unpack(entry: ZipEntry): Promise<Uint8Array> {
    const pieces = this.pieces(entry);
    if (entry.method === STORED) return this.#packed(entry);
    const bytes = new Uint8Array(entry.size);
    let at = 0;
    for await (const piece of pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  /** A file a piece at a time. All the files asked for are together held to `maxBytes`, first. */
  pieces(entry: ZipEntry): AsyncGenerator<Uint8Array> {
    if (!this.#counted.has(entry)) {
      this.reading.check('maxBytes', this.#unpackedBytes + entry.size, entry.path);
      this.#unpackedBytes += entry.size;
      this.#counted.add(entry);
    }
    return this.#piecesOf(entry, this.#packed(entry), PACKED_STEP);
  }

  /** Up to `length` bytes from a file's start, which do not count towards the limit. */
  async head(entry: ZipEntry, length: number): Promise<Uint8Array> {
    const start = new Uint8Array(Math.min(length, entry.size));
    let at = 0;
    for await (const piece of this.#piecesOf(entry, this.#packed(entry), 2 ** 10)) {
      start.set(piece.subarray(0, start.length - at), at);
      if ((at += piece.length) >= start.length) break;
    }
    return start;
  }

  #packed(entry: ZipEntry): Uint8Array {
    const { path, method, size } = entry;
    if (entry.encrypted) {
      throw this.reading.error('invalid-model', 'it needs a password. Zip it without one', path);
    }
    if (method !== STORED && method !== DEFLATED) {
      const cause = `it is packed with method ${method}, which is not read. Zip it with Deflate`;
      throw this.reading.error('unsupported-version', cause, path);
    }
    const packed = packedBytesOf(this.bytes, entry);
    const fits = (length: number): boolean =>
      method === STORED ? size === length : size <= length * MAX_EXPANSION;
    if (!packed || !fits(packed.length)) throw this.#damaged(entry);
    return packed;
  }

  /** The page gets its turns between pieces. */
  async *#piecesOf(entry: ZipEntry, packed: Uint8Array, step: number): AsyncGenerator<Uint8Array> {
    const { slicer, options } = this.reading;
    let size = 0;
    try {
      for (const piece of entry.method === STORED ? cut(packed) : inflate(packed, step)) {
        if ((size += piece.length) > entry.size) break;
        yield piece;
        if (slicer.due) await slicer.pause();
      }
    } catch (error) {
      throw error instanceof TaosError || options.signal?.aborted ? error : this.#damaged(entry);
    }
    if (size !== entry.size) throw this.#damaged(entry);
  }

  #damaged({ path }: ZipEntry): TaosError {
    return this.reading.error('invalid-model', 'this file of the ZIP archive is damaged', path);
  }
}
