// The central directory of a zip, as PKWARE's APPNOTE 6.3 has it, with ZIP64.
import type { Reading } from '../reading.js';

const END_RECORD = 0x06054b50;
const END_RECORD_64 = 0x06064b50;
const END_LOCATOR_64 = 0x07064b50;
const CENTRAL_HEADER = 0x02014b50;
const LOCAL_HEADER = 0x04034b50;
const END_RECORD_BYTES = 22;
const MAX_COMMENT_BYTES = 0xffff;
/** In a 32-bit field, says that the value is in the ZIP64 extra field. */
const IN_ZIP64 = 0xffffffff;
const ZIP64_FIELD = 0x0001;
const UNICODE_PATH_FIELD = 0x7075;

export interface ZipEntry {
  /** As written, with forward slashes. */
  path: string;
  /** Unpacked, as the directory claims. Unpacking fails if the claim is false. */
  size: number;
  packedSize: number;
  method: number;
  encrypted: boolean;
  headerOffset: number;
}

const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const uint64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

/** The offset of the directory's first header. */
function findDirectory(view: DataView): number | undefined {
  const last = view.byteLength - END_RECORD_BYTES;
  for (let at = last; at >= Math.max(0, last - MAX_COMMENT_BYTES); at--) {
    if (view.getUint32(at, true) !== END_RECORD) continue;
    if (at < 20 || view.getUint32(at - 20, true) !== END_LOCATOR_64) {
      return view.getUint32(at + 16, true);
    }
    const record = uint64(view, at - 12);
    return view.getUint32(record, true) === END_RECORD_64 ? uint64(view, record + 48) : undefined;
  }
  return undefined;
}

function extraField(extras: Uint8Array, id: number): Uint8Array | undefined {
  const view = viewOf(extras);
  for (let at = 0; at + 4 <= extras.length;) {
    const end = at + 4 + view.getUint16(at + 2, true);
    if (view.getUint16(at, true) === id) return extras.subarray(at + 4, end);
    at = end;
  }
  return undefined;
}

function* entriesFrom(bytes: Uint8Array, start: number): Generator<ZipEntry> {
  const view = viewOf(bytes);
  const decoder = new TextDecoder();
  // The count of entries is not used, as some writers let it wrap at 65,536.
  for (let at = start; view.getUint32(at, true) === CENTRAL_HEADER;) {
    const nameEnd = at + 46 + view.getUint16(at + 28, true);
    const extrasEnd = nameEnd + view.getUint16(at + 30, true);
    const extras = bytes.subarray(nameEnd, extrasEnd);
    const wide = viewOf(extraField(extras, ZIP64_FIELD) ?? new Uint8Array());
    let wideFields = 0;
    const [size, packedSize, headerOffset] = [24, 20, 42]
      .map((offset) => view.getUint32(at + offset, true))
      .map((value) => (value === IN_ZIP64 ? uint64(wide, 8 * wideFields++) : value));
    const name =
      extraField(extras, UNICODE_PATH_FIELD)?.subarray(5) ?? bytes.subarray(at + 46, nameEnd);
    yield {
      path: decoder.decode(name).replaceAll('\\', '/'),
      size,
      packedSize,
      method: view.getUint16(at + 10, true),
      encrypted: (view.getUint16(at + 8, true) & 1) === 1,
      headerOffset,
    };
    at = extrasEnd + view.getUint16(at + 32, true);
  }
}

/** The files of an archive, without its folders, in the order in which they are stored. */
export function readDirectory(bytes: Uint8Array, reading: Reading): ZipEntry[] {
  try {
    const start = findDirectory(viewOf(bytes));
    if (start !== undefined) {
      return [...entriesFrom(bytes, start)]
        .filter(({ path }) => !path.endsWith('/'))
        .sort((a, b) => a.headerOffset - b.headerOffset);
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw reading.error('invalid-model', 'it is a ZIP archive that is cut short or damaged');
}

/** An entry's bytes as they are stored, unless they are not where the directory says. */
export function packedBytesOf(bytes: Uint8Array, entry: ZipEntry): Uint8Array | undefined {
  const view = viewOf(bytes);
  const at = entry.headerOffset;
  if (at + 30 > bytes.length || view.getUint32(at, true) !== LOCAL_HEADER) return undefined;
  const start = at + 30 + view.getUint16(at + 26, true) + view.getUint16(at + 28, true);
  const end = start + entry.packedSize;
  return end <= bytes.length ? bytes.subarray(start, end) : undefined;
}
