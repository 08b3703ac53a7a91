import { TaosError } from '../base/errors.js';
import { unescapeUri } from './download.js';
import type { Origin } from './siblings.js';
import { formatOf, SNIFFED_BYTES } from './sniff.js';

const MODEL_ENDINGS = ['.glb', '.gltf', '.obj', '.stl', '.ply'];

/** Without case, "." or "..", and in one Unicode form, since macOS decomposes accents. */
function normalizePath(path: string): string {
  const segments: string[] = [];
  for (const segment of path.normalize().toLowerCase().split(/[\\/]/)) {
    if (segment === '..') segments.pop();
    else if (segment && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

const pathOf = (file: File): string => normalizePath(file.webkitRelativePath || file.name || '');
const depthOf = (file: File): number => pathOf(file).split('/').length;
const lastSegment = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

async function findModel(files: File[]): Promise<File> {
  // macOS packs a "._" twin of each file into archives.
  const candidates = files
    .filter((file) => !lastSegment(pathOf(file)).startsWith('._'))
    .sort((a, b) => depthOf(a) - depthOf(b));
  for (const ending of MODEL_ENDINGS) {
    const named = candidates.find((file) => pathOf(file).endsWith(ending));
    if (named) return named;
  }
  for (const file of candidates) {
    const head = new Uint8Array(await file.slice(0, SNIFFED_BYTES).arrayBuffer());
    if (formatOf(head, file.size)) return file;
  }
  // The reader says best what is wrong with a single file.
  if (files.length === 1) return files[0];
  const names = files.slice(0, 5).map((file) => file.name);
  const cause = `None of the ${files.length} files is a glTF, OBJ, STL or PLY model`;
  throw new TaosError('not-a-model', `${cause}${names.length ? `: ${names.join(', ')}` : ''}.`);
}

/** Picks the model among files that belong together, and finds the others by path, then by name. */
export async function openFiles(source: Iterable<File>): Promise<[File, Origin]> {
  const files = [...source];
  const model = await findModel(files);
  const byPath = new Map(files.map((file) => [pathOf(file), file]));
  const byName = new Map(files.map((file) => [lastSegment(pathOf(file)), file]));
  const findFile = (uri: string): File | undefined => {
    const paths = [unescapeUri(uri), uri, unescapeUri(uri.split('?')[0])].map((reading) =>
      normalizePath(`${pathOf(model)}/../${reading}`),
    );
    const matches = [
      ...paths.map((path) => byPath.get(path)),
      ...paths.map((path) => byName.get(lastSegment(path))),
    ];
    return matches.find(Boolean);
  };
  return [model, { findFile }];
}
