import { lazy } from '../../base/lazy.js';
import type { ModelData } from '../../scene/model-data.js';
import type { Download } from '../download.js';
import type { ReadContext } from '../model-reader.js';
import { USD_LAYER } from '../usd/sniff-usd.js';
import { ZipArchive } from './archive.js';
import { readAsFolder } from './read-as-folder.js';

/** A format that is a zip. */
interface Package {
  name: string;
  sniff(archive: ZipArchive): boolean;
  read(archive: ZipArchive, context: ReadContext): Promise<ModelData>;
}

/** The first row that says yes decides. Any other zip is read as a folder. */
const PACKAGES: Package[] = [
  {
    name: '3mf',
    sniff: (archive) =>
      !!archive.find('_rels/.rels') && archive.entries.some(({ path }) => /\.model$/i.test(path)),
    read: async (archive, context) =>
      (await lazy(() => import('../3mf/read-3mf.js'))).read3mf(archive, context),
  },
  {
    // Its first file is the root layer, and nothing in it is compressed.
    name: 'usdz',
    sniff: ({ entries }) =>
      USD_LAYER.test(entries[0]?.path) && entries.every(({ method }) => method === 0),
    read: (archive, context) => readAsFolder(archive, context, archive.entries[0]),
  },
];

export async function readZip(file: Download, context: ReadContext): Promise<ModelData> {
  const archive = new ZipArchive(await file.read(), context);
  // What is unpacked counts towards the limit in its place.
  file.discard();
  const read = PACKAGES.find(({ sniff }) => sniff(archive))?.read ?? readAsFolder;
  return read(archive, context);
}
