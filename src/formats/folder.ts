// Finds the model, and the files that it names, in a dropped folder or a zip.
import { TaosError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { lastSegment, normalizePath } from './paths.js';
import { Reading } from './reading.js';
import type { GivenFile } from './siblings.js';
import { formatOf, SNIFFED_BYTES } from './sniff.js';
import { unescapeUri } from './unescape-uri.js';
import { describeUnread, READ_FORMATS, UNREAD_ENDING } from './unread-formats.js';

export interface FolderFile extends GivenFile {
  path: string;
  size: number;
  head(length: number): Promise<Uint8Array>;
}

/** Where a folder has one model in several formats, the first of these is taken. */
const MODEL_ENDINGS = [
  /\.glb$/,
  /\.gltf$/,
  /\.obj$/,
  /\.usd[acz]?$/,
  /\.3mf$/,
  /\.stl$/,
  /\.ply$/,
  /\.ste?p$/,
  /\.ige?s$/,
  /\.3ds$/,
];

/** Formats in which one file may be a part of another. */
const NESTING = /\.(usd[acz]?|ste?p)$/;
/** A file that names others has little else in it. */
const MAX_ASSEMBLY_BYTES = 2 ** 22;
const MAX_ASSEMBLIES = 256;
const MAX_SNIFFED_FILES = 1000;

const pathOf = (file: FolderFile): string => normalizePath(file.path);
const nameOf = (file: FolderFile): string => lastSegment(pathOf(file));
const depthOf = (file: FolderFile): number => pathOf(file).split('/').length;

/** Binary USD packs its text. A usdz names nothing outside itself. */
async function textIn(file: FolderFile): Promise<string> {
  if (pathOf(file).endsWith('.usdz')) return '';
  const bytes = await file.head(file.size);
  const text = new TextDecoder().decode(bytes);
  if (!text.startsWith('PXR-USDC')) return text;
  const { tokensOf } = await lazy(() => import('./usd/usdc/parse-usdc.js'));
  try {
    return tokensOf(bytes, new Reading(file.path, {})).join('@') + '@';
  } catch {
    // The reader says what is wrong with it, if it is needed.
    return '';
  }
}

/** The first of the files that name others, and that none names. */
async function findAssembly<File extends FolderFile>(files: File[]): Promise<File> {
  const names = new Set(files.map(nameOf));
  const parts = new Set<string>();
  const assemblies: File[] = [];
  const small = files.filter(({ size }) => size <= MAX_ASSEMBLY_BYTES).slice(0, MAX_ASSEMBLIES);
  for (const file of small) {
    const text = await textIn(file);
    // USD has a path between two @, and STEP between quotes.
    const named = [...text.matchAll(/[^'@/\\\n]{1,255}(?=['@])/g)]
      .map(([name]) => normalizePath(name))
      .filter((name) => names.has(name) && name !== nameOf(file));
    for (const name of named) parts.add(name);
    if (named.length > 0) assemblies.push(file);
  }
  return [...assemblies, ...files].find((file) => !parts.has(nameOf(file))) ?? files[0];
}

/** `whose` ends "None of the 3 files" in a message. */
export async function findModel<File extends FolderFile>(files: File[], whose = ''): Promise<File> {
  // macOS packs a "._" twin of each file into archives.
  const candidates = files
    .filter((file) => !nameOf(file).startsWith('._'))
    .map((file) => ({ file, depth: depthOf(file) }))
    .sort((a, b) => a.depth - b.depth)
    .map(({ file }) => file);
  for (const ending of MODEL_ENDINGS) {
    const named = candidates.filter((file) => ending.test(pathOf(file)));
    if (named.length > 1 && NESTING.test(pathOf(named[0]))) return findAssembly(named);
    if (named.length > 0) return named[0];
  }
  let archive: File | undefined;
  let unread: File | undefined;
  for (const file of candidates.slice(0, MAX_SNIFFED_FILES)) {
    const head = await file.head(SNIFFED_BYTES);
    const format = formatOf(head, file.size);
    // Many documents are zips too, so any other model comes first.
    if (format === 'zip') archive = archive?.path.endsWith('.zip') ? archive : file;
    else if (format) return file;
    else if (describeUnread(head) || UNREAD_ENDING.test(pathOf(file))) unread ??= file;
  }
  // The reader says best what is wrong with a single file.
  const likeliest = unread ?? archive ?? (files.length === 1 ? files[0] : undefined);
  if (likeliest) return likeliest;
  const names = files.slice(0, 5).map((file) => lastSegment(file.path));
  const cause = `None of the ${files.length} files${whose} is a ${READ_FORMATS} model`;
  throw new TaosError('not-a-model', `${cause}${names.length ? `: ${names.join(', ')}` : ''}.`);
}

/** Finds the files that `model` names by path, then by name. */
export function finderBeside(
  model: FolderFile,
  files: FolderFile[],
): (uri: string) => FolderFile | undefined {
  const byPath = new Map(files.map((file) => [pathOf(file), file]));
  const byName = new Map(files.map((file) => [nameOf(file), file]));
  return (uri) => {
    const paths = [unescapeUri(uri), uri, unescapeUri(uri.split('?')[0])].map((reading) =>
      normalizePath(`${pathOf(model)}/../${reading}`),
    );
    const matches = [
      ...paths.map((path) => byPath.get(path)),
      ...paths.map((path) => byName.get(lastSegment(path))),
    ];
    return matches.find(Boolean);
  };
}
