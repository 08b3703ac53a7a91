import type { ModelData } from '../../scene/model-data.js';
import { Download } from '../download.js';
import { findModel, finderBeside, type FolderFile } from '../folder.js';
import { headOf, SNIFFED_BYTES } from '../format.js';
import { ReadContext } from '../model-reader.js';
import { lastSegment } from '../paths.js';
import { SideFiles } from '../side-files.js';
import { identifyAmongAll } from '../sniff.js';
import type { ZipArchive, ZipEntry } from './archive.js';

/** Model sites put a zip in a zip. A zip can also hold itself. */
const MAX_NESTING = 3;
const nesting = new WeakMap<ReadContext, number>();

function folderFileOf(archive: ZipArchive, entry: ZipEntry): FolderFile {
  return {
    path: entry.path,
    size: entry.size,
    head: (length) => archive.head(entry, length),
    async feed(download) {
      download.expect(entry.size);
      download.hold(await archive.unpack(entry));
    },
  };
}

/** The files beside the model that have its ending, and that it did not ask for. */
function warnOfOthers(model: FolderFile, unused: FolderFile[], context: ReadContext): void {
  const ending = /\.\w+$/.exec(model.path)?.[0];
  const others = unused.filter(
    ({ path }) => ending && path.endsWith(ending) && !lastSegment(path).startsWith('._'),
  );
  if (others.length === 0) return;
  const cause = `only this one of the archive's ${others.length + 1} ${ending} files is shown`;
  context.warn('several-models', cause);
}

/** Reads the model in an archive, `root` if that is given, with the other files as its siblings. */
export async function readAsFolder(
  archive: ZipArchive,
  outer: ReadContext,
  root?: ZipEntry,
): Promise<ModelData> {
  const depth = (nesting.get(outer) ?? 0) + 1;
  if (depth > MAX_NESTING) {
    throw outer.error('invalid-model', `it has ZIP archives more than ${MAX_NESTING} deep`);
  }
  const files = archive.entries.map((entry) => folderFileOf(archive, entry));
  const main = root
    ? files[archive.entries.indexOf(root)]
    : await findModel(files, ` in the ZIP archive ${outer.name}`);

  const { meter, origin } = outer.files;
  const name = `${main.path} in ${outer.name}`;
  const findInside = finderBeside(main, files);
  const unused = new Set(files.filter((file) => file !== main));
  const siblings = new SideFiles(
    name,
    {
      requestedUrl: origin.requestedUrl,
      findFile(uri) {
        const found = findInside(uri);
        if (found) unused.delete(found);
        return found ?? origin.findFile?.(uri);
      },
    },
    meter,
  );
  const context = new ReadContext(name, outer.options, siblings);
  nesting.set(context, depth);

  const file = new Download(name, meter);
  await main.feed(file);
  const format = await identifyAmongAll(file, await headOf(file, SNIFFED_BYTES), context);
  const model = await format.read(file, context);
  await context.imagesLoaded();
  outer.files.track(siblings.ended());
  if (!root) warnOfOthers(main, [...unused], context);
  return Object.assign(model, { unpacked: true });
}
