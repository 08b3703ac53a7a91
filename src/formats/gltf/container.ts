import { lazy } from '../../base/lazy.js';
import { type Download } from '../download.js';
import { inBackground, type ReadContext } from '../model-reader.js';
import { asObject, asText, type DocumentJson } from './schema.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
export const BINARY_CHUNK = 0x004e4942;
export const CHUNK_HEADER = 8;
/** The file's header and that of the JSON chunk. */
export const GLB_HEADERS = 20;
/** `JSON.parse` takes about 10 ms for each megabyte. */
const LARGE_JSON = 2 ** 21;

/** NaN beyond the end. */
export function wordAt(bytes: Uint8Array, at: number): number {
  return bytes[at] + bytes[at + 1] * 2 ** 8 + bytes[at + 2] * 2 ** 16 + bytes[at + 3] * 2 ** 24;
}

export function isGlb(head: Uint8Array): boolean {
  // A binary STL's header is free text, and may start with the same word.
  return wordAt(head, 0) === GLB_MAGIC && !head[7];
}

export function startsLikeJson(bytes: Uint8Array): boolean {
  return /^\s*\{\s*"/.test(new TextDecoder().decode(bytes.subarray(0, 256)));
}

export function versionError(context: ReadContext, version: string): Error {
  const cause = `it needs glTF ${version.slice(0, 20)}, and only 2.0 is supported. Export it as glTF 2.0`;
  return context.error('unsupported-version', cause);
}

export function cutOff(context: ReadContext, has: number, needs: number): Error {
  return context.error('invalid-model', `it is cut off: it has ${has} bytes of ${needs}`);
}

/** Waits only for the start of the file. */
export async function readJsonChunk(file: Download, context: ReadContext): Promise<Uint8Array> {
  const head = await file.read(GLB_HEADERS);
  if (head.length < GLB_HEADERS) throw cutOff(context, head.length, wordAt(head, 8) || GLB_HEADERS);
  if (wordAt(head, 4) !== 2) throw versionError(context, `${wordAt(head, 4)}.0`);
  if (wordAt(head, 16) !== JSON_CHUNK) {
    throw context.error('invalid-model', 'its first chunk is not JSON');
  }
  // The header knows the size even where a compressed response does not.
  file.hint(wordAt(head, 8));
  const end = GLB_HEADERS + wordAt(head, 12);
  const bytes = await file.read(end);
  if (bytes.length < end) throw cutOff(context, bytes.length, Math.max(end, wordAt(head, 8)));
  return bytes.subarray(GLB_HEADERS, end);
}

async function findBinaryChunk(
  bytes: Uint8Array,
  at: number,
  context: ReadContext,
): Promise<Uint8Array | undefined> {
  const end = at + CHUNK_HEADER + wordAt(bytes, at);
  const regular = at % 4 === 0 && wordAt(bytes, at + 4) === BINARY_CHUNK && end <= bytes.length;
  if (regular) return bytes.subarray(at + CHUNK_HEADER, end);
  return (await lazy(() => import('./odd-containers.js'))).searchChunks(bytes, context);
}

/** A GLB's binary data, while it is on its way. */
export interface BinaryChunk {
  whole: Promise<Uint8Array | undefined>;
  /** The same or less, but at least `length` bytes of it if it has so many. */
  start(length: number): Promise<Uint8Array | undefined>;
}

export function readBinaryChunk(
  file: Download,
  jsonLength: number,
  context: ReadContext,
): BinaryChunk {
  const at = GLB_HEADERS + jsonLength;
  const whole = inBackground(file.read().then((bytes) => findBinaryChunk(bytes, at, context)));
  const early = async (length: number): Promise<Uint8Array | undefined> => {
    const bytes = await file.whenFilled(at + CHUNK_HEADER + length);
    const regular = wordAt(bytes, at + 4) === BINARY_CHUNK && wordAt(bytes, at) >= length;
    return regular ? bytes.subarray(at + CHUNK_HEADER, at + CHUNK_HEADER + length) : whole;
  };
  return { whole, start: (length) => Promise.race([early(length), whole]) };
}

async function parseJson(bytes: Uint8Array, context: ReadContext): Promise<unknown> {
  const large = bytes.length > LARGE_JSON && (await lazy(() => import('./large-json.js')));
  try {
    return large
      ? await context.run(large.parseInSlices(bytes))
      : JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return (await lazy(() => import('./untidy-json.js'))).parseUntidyJson(bytes, context);
  }
}

export async function parseDocument(
  bytes: Uint8Array,
  context: ReadContext,
): Promise<DocumentJson> {
  // The JSON chunk should be padded with spaces, but zeros are common.
  const end = bytes.findLastIndex((byte) => byte > 0) + 1;
  const json = asObject(await parseJson(bytes.subarray(0, end), context));
  const { version, minVersion } = asObject(json.asset);
  if (parseInt(asText(version)) !== 2 || parseFloat(asText(minVersion)) > 2) {
    (await lazy(() => import('./odd-containers.js'))).judgeVersion(json, context);
  }
  return json;
}
