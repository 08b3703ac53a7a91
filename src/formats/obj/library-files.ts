import { messageOf } from '../../base/errors.js';
import { rethrowLimit, type ReadContext } from '../model-reader.js';
import { fileNameIn, labelOf, stemOf } from '../polygons/names.js';
import { describeStandIn } from '../sniff.js';
import { unquote } from './texture-map.js';

const MAX_LIBRARIES = 256;

export interface LibraryFile {
  path: string;
  bytes?: Uint8Array;
  /** Why there are no bytes. */
  failure?: string;
  /** Whether it took no search, nor any reading of a `#` as part of its name. */
  asNamed?: boolean;
}

/** One statement may name several files, and a name may hold spaces. */
function fileNamesOf(names: string): string[] {
  return names
    .replace(/(\.mtl["']?)\s+/gi, '$1\n')
    .split('\n')
    .map(unquote)
    .filter(Boolean);
}

async function fetchLibrary(path: string, context: ReadContext, uri = path): Promise<LibraryFile> {
  try {
    const bytes = await context.sibling(uri);
    const isUtf16 = bytes[0] + bytes[1] === 0xff + 0xfe;
    const standIn = isUtf16 ? 'it is in UTF-16. Save it as UTF-8' : describeStandIn(bytes);
    return standIn ? { path, failure: `${path.slice(0, 200)}: ${standIn}` } : { path, bytes };
  } catch (error) {
    rethrowLimit(error);
    context.options.signal?.throwIfAborted();
    return { path, failure: messageOf(error) };
  }
}

/** People rename an OBJ and its MTL together, so the model's own name stands in for a missing one. */
export async function fetchLibraries(
  statements: Set<string>,
  context: ReadContext,
): Promise<LibraryFile[]> {
  const paths = [...new Set([...statements].map(fileNameIn).flatMap(fileNamesOf))].slice(
    0,
    MAX_LIBRARIES,
  );
  const files = await Promise.all(paths.map((path) => fetchLibrary(path, context)));
  const plainPaths = new Set([...statements].map(labelOf).flatMap(fileNamesOf));
  for (const file of files) file.asNamed = plainPaths.has(file.path) && !context.isStray(file.path);
  const missing = paths.length === 0 ? 0 : files.findIndex(({ failure }) => failure);
  const stem = stemOf(context.name);
  const ownPath = `${stem}.${context.name.endsWith('.OBJ') ? 'MTL' : 'mtl'}`;
  if (missing < 0 || !stem || paths.includes(ownPath)) return files;
  const own = await fetchLibrary(ownPath, context, encodeURIComponent(ownPath));
  if (own.bytes) files[missing] = own;
  return files;
}
