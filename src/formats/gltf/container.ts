import { lazy } from '../../base/lazy.js';
import { type Download } from '../download.js';
import { inBackground, type ReadContext } from '../model-reader.js';
import { asObject, asText, isObject, type DocumentJson } from './schema.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const CHUNK_HEADER = 8;
/** The file's header and that of the JSON chunk. */
export const GLB_HEADERS = 20;
/** `JSON.parse` takes about 10 ms for each megabyte. */
const LARGE_JSON = 2 ** 21;

/** NaN beyond the end. */
function wordAt(bytes: Uint8Array, at: number): number {
  return bytes[at] + bytes[at + 1] * 2 ** 8 + bytes[at + 2] * 2 ** 16 + bytes[at + 3] * 2 ** 24;
}

export function isGlb(head: Uint8Array): boolean {
  // A binary STL's header is free text, and may start with the same word.
  return wordAt(head, 0) === GLB_MAGIC && !head[7];
}

export function startsLikeJson(bytes: Uint8Array): boolean {
  return /^\s*\{\s*"/.test(new TextDecoder().decode(bytes.subarray(0, 256)));
}

function versionError(context: ReadContext, version: string): Error {
  const cause = `it needs glTF ${version.slice(0, 20)}, and only 2.0 is supported. Export it as glTF 2.0`;
  return context.error('unsupported-version', cause);
}

function cutOff(context: ReadContext, has: number, needs: number): Error {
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

function findBinaryChunk(bytes: Uint8Array, context: ReadContext): Uint8Array | undefined {
  const declared = wordAt(bytes, 8);
  let at = GLB_HEADERS + wordAt(bytes, 12);
  // Files have one or two chunks. The cap keeps a run of zeros from reading as millions of them.
  for (let chunk = 0; chunk < 100 && at + CHUNK_HEADER <= bytes.length; chunk++) {
    if (at % 4) {
      context.warn('repaired', 'a GLB chunk is not aligned to 4 bytes');
      // Its padding is either missing, or there but not counted.
      if (wordAt(bytes, at + 4) !== BINARY_CHUNK) at += 4 - (at % 4);
    }
    const end = at + CHUNK_HEADER + wordAt(bytes, at);
    if (wordAt(bytes, at + 4) === BINARY_CHUNK) {
      if (end > bytes.length + 3 && declared > bytes.length) break;
      return bytes.subarray(at + CHUNK_HEADER, end);
    }
    at = end;
  }
  // Some writers count the header twice, or padding that they leave out.
  const hasMore = at < bytes.length || declared > bytes.length + GLB_HEADERS;
  if (declared > bytes.length && hasMore) throw cutOff(context, bytes.length, declared);
  return undefined;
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
  const whole = inBackground(file.read().then((bytes) => findBinaryChunk(bytes, context)));
  const at = GLB_HEADERS + jsonLength;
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
  if (parseFloat(asText(minVersion)) > 2) throw versionError(context, asText(minVersion));
  const major = parseInt(asText(version));
  if (major !== 2) {
    if (major >= 0) throw versionError(context, asText(version));
    // Version 1 kept things in dictionaries, and did not have to say its version.
    if (isObject(json.accessors)) throw versionError(context, '1.0');
    if (!Array.isArray(json.accessors)) {
      throw context.error('not-a-model', 'it is JSON, but not glTF: it has no asset.version');
    }
    context.warn('repaired', 'asset.version is missing, and is taken to be 2.0');
  }
  return json;
}
