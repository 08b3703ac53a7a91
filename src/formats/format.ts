// What a format is, and the two that need no other code fetched. sniff.ts has the whole table.
import type { ModelData } from '../scene/model-data.js';
import type { Download } from './download.js';
import { isGlb, startsLikeJson } from './gltf/container.js';
import { readGlb, readGltf } from './gltf/read-gltf.js';
import type { ReadContext } from './model-reader.js';

/** What is read of a file before its format is first judged. */
export const SNIFFED_BYTES = 2 ** 16;

/** The start of a file. */
export interface Head {
  bytes: Uint8Array;
  /** The first `SNIFFED_BYTES`, as UTF-8. */
  text: string;
  /** The whole file's, if that is certain. A response's length may be that of its compression. */
  size?: number;
}

export interface Format {
  name: string;
  /** Judges by content alone. After `'unsure'`, it is asked again with more of the file. */
  sniff(head: Head): boolean | 'unsure';
  /** The file may still be on its way. */
  read(file: Download, context: ReadContext): Promise<ModelData>;
}

export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES));
}

export async function headOf(file: Download, length: number): Promise<Head> {
  const bytes = await file.read(length);
  return { bytes, text: textOf(bytes), size: file.ended ? bytes.length : undefined };
}

/** Any of them may come first, and `asset` only after megabytes of embedded data. */
const GLTF_KEY =
  /"(asset|accessors|animations|buffers|bufferViews|cameras|extensions\w*|extras|images|materials|meshes|nodes|samplers|scenes?|skins|textures)"\s*:/;

export const GLB: Format = { name: 'gltf', sniff: ({ bytes }) => isGlb(bytes), read: readGlb };

export const GLTF: Format = {
  name: 'gltf',
  // Of a file that is all there, the reader says best what is wrong.
  sniff: ({ bytes, text, size }) =>
    startsLikeJson(bytes) && (size === bytes.length || GLTF_KEY.test(text)),
  read: async (file, context) => readGltf(await file.read(), context),
};
