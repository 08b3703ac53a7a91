import { lazy } from '../../base/lazy.js';
import type { ModelData } from '../../scene/model-data.js';
import type { Download } from '../download.js';
import { textOf } from '../format.js';
import { inBackground, type ReadContext } from '../model-reader.js';
import { ZipArchive } from './archive.js';
import { readAsFolder } from './read-as-folder.js';

/** A format that is a zip. */
interface Package {
  name: string;
  sniff(archive: ZipArchive): boolean;
  read(archive: ZipArchive, context: ReadContext): Promise<ModelData>;
}

const USD_LAYER = /\.usd[ac]?$/i;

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

/** A usdz's first header names its root layer, long before the directory comes. */
async function prepareIfUsdz(head: Uint8Array, context: ReadContext): Promise<void> {
  const view = new DataView(head.buffer, head.byteOffset, head.length);
  if (!USD_LAYER.test(textOf(head.subarray(30, 30 + view.getUint16(26, true))))) return;
  const { prepareUsd } = await lazy(() => import('../usd/read-usd.js'));
  await prepareUsd(view.getUint32(22, true), context);
}

export async function readZip(file: Download, context: ReadContext): Promise<ModelData> {
  if (!file.ended) void inBackground(prepareIfUsdz(await file.soFar(), context));
  const archive = new ZipArchive(await file.read(), context);
  // What is unpacked counts towards the limit in its place.
  file.discard();
  const read = PACKAGES.find(({ sniff }) => sniff(archive))?.read ?? readAsFolder;
  return read(archive, context);
}
