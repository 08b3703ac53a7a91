// Files whose chunks or version are not the usual ones.
import type { ReadContext } from '../model-reader.js';
import {
  BINARY_CHUNK,
  CHUNK_HEADER,
  cutOff,
  GLB_HEADERS,
  versionError,
  wordAt,
} from './container.js';
import { asObject, asText, isObject, type DocumentJson } from './schema.js';

/** A GLB's binary chunk, wherever it is. Throws if the file is cut off. */
export function searchChunks(bytes: Uint8Array, context: ReadContext): Uint8Array | undefined {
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

/** Throws unless a document that does not say that it is glTF 2.0 can be read as that. */
export function judgeVersion(json: DocumentJson, context: ReadContext): void {
  const { version, minVersion } = asObject(json.asset);
  if (parseFloat(asText(minVersion)) > 2) throw versionError(context, asText(minVersion));
  if (parseInt(asText(version)) >= 0) throw versionError(context, asText(version));
  // Version 1 kept things in dictionaries, and did not have to say its version.
  if (isObject(json.accessors)) throw versionError(context, '1.0');
  if (!Array.isArray(json.accessors)) {
    throw context.error('not-a-model', 'it is JSON, but not glTF: it has no asset.version');
  }
  context.warn('repaired', 'asset.version is missing, and is taken to be 2.0');
}
