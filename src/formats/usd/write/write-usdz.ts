import { zipSync, type Zippable } from 'fflate';
import { TaosError } from '../../../base/errors.js';
import { TimeSlicer } from '../../../base/time-slicer.js';
import type { SceneNode } from '../../../scene/node.js';
import type { Texture } from '../../../scene/texture.js';
import { joinBytes } from '../../export/byte-list.js';
import { capture } from '../../export/capture.js';
import { imageFilesOf, type ImageFile } from '../../export/images.js';
import { Memo } from '../../export/memo.js';
import type { ExportOptions } from '../../export/options.js';
import { writeCrate } from './crate.js';
import { buildLayer, shownNodes, shownParts } from './layer.js';
import { Surface } from './surface.js';

const ALIGNMENT = 64;
/** A zip entry's header with that of one extra field, but without its name. */
const HEADER_BYTES = 34;
/** The extra field that OpenUSD pads with. */
const PADDING_FIELD = 0x1986;
/** One scene always gives the same bytes. */
const MODIFIED = new Date(2000, 0);

/** A USDZ is a zip whose files are stored as they are, each at a multiple of 64 bytes. */
function pack(files: [path: string, bytes: Uint8Array][]): Uint8Array<ArrayBuffer> {
  const entries: Zippable = {};
  let offset = 0;
  for (const [path, bytes] of files) {
    offset += HEADER_BYTES + path.length;
    const padding = new Uint8Array((ALIGNMENT - (offset % ALIGNMENT)) % ALIGNMENT);
    entries[path] = [bytes, { extra: { [PADDING_FIELD]: padding } }];
    offset += padding.length + bytes.length;
  }
  return zipSync(entries, { level: 0, mtime: MODIFIED }) as Uint8Array<ArrayBuffer>;
}

/** The nodes as they are now, with the clips that are playing. */
export async function writeUsdz(
  roots: SceneNode[],
  options: ExportOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const data = capture(roots);
  const surfaces: Surface[] = [];
  for (const index of shownNodes(data)) {
    for (const { material } of shownParts(data, data.nodes[index])) {
      surfaces[material] ??= new Surface(data.materials[material]);
    }
  }
  if (surfaces.length === 0) {
    throw new TaosError('invalid-model', 'A USDZ holds only triangles, and none are shown.');
  }
  const materials = surfaces.flatMap(({ material }) => material);
  const images = await imageFilesOf(materials, ['png', 'jpeg'], options);
  const files: [string, Uint8Array][] = [];
  const memo = new Memo();
  const addFile = ({ type, bare }: ImageFile): string => {
    const path = `textures/${files.length}.${type === 'png' ? type : 'jpg'}`;
    files.push([path, bare.length > 1 ? joinBytes(bare) : bare[0]]);
    return path;
  };
  const pathOf = ({ image }: Texture): string =>
    memo.once('image', image, () => addFile(images.get(image)!));
  const slicer = new TimeSlicer();
  const layer = await slicer.run(buildLayer(data, surfaces, pathOf));
  return pack([['model.usdc', await slicer.run(writeCrate(layer))], ...files]);
}
