import { strFromU8 } from 'fflate';
import { TimeSlicer } from '../../../base/time-slicer.js';
import type { SceneNode } from '../../../scene/node.js';
import { ByteList, joinBytes } from '../../export/byte-list.js';
import { capture } from '../../export/capture.js';
import { imageFilesOf } from '../../export/images.js';
import type { GltfOptions } from '../../export/options.js';
import { asObject, asText, type Json } from '../schema.js';
import { writeAnimations } from './animations.js';
import { GltfDocument } from './document.js';
import { IMAGE_TYPES, writeMaterials } from './materials.js';
import { writeNodes } from './nodes.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const SPACE = 0x20;

/** What the file says of itself. Every source keeps its copyright notice. */
function writeAbout(document: GltfDocument): void {
  const { json, data, used, required } = document;
  const asset = json.asset as Json;
  const notices = data.documents.map((source) => asText(asObject(source.asset).copyright));
  asset.copyright = [...new Set(notices)].filter(Boolean).join('; ') || undefined;
  for (const source of data.documents) {
    document.copyCustom(source, json);
    document.copyCustom(asObject(source.asset), asset);
  }
  if (data.metadata) {
    document.extend(json, 'KHR_xmp_json_ld', { packets: [data.metadata] });
    document.extend(asset, 'KHR_xmp_json_ld', { packet: 0 });
  }
  if (data.variants.length > 0) {
    const variants = data.variants.map((name) => ({ name }));
    document.extend(json, 'KHR_materials_variants', { variants });
  }
  if (used.size > 0) json.extensionsUsed = [...used].sort();
  if (required.size > 0) json.extensionsRequired = [...required].sort();
}

function asGlb({ json, binary }: GltfDocument): Uint8Array[] {
  if (binary.length > 0) json.buffers = [{ byteLength: binary.length }];
  const file = new ByteList();
  const header = Uint32Array.of(GLB_MAGIC, 2, 0, 0, JSON_CHUNK);
  file.add(header);
  file.add(new TextEncoder().encode(JSON.stringify(json)));
  file.align(4, SPACE);
  header[3] = file.length - header.byteLength;
  if (binary.length > 0) file.add(Uint32Array.of(binary.length, BINARY_CHUNK));
  header[2] = file.length + binary.length;
  return file.pieces.concat(binary.pieces);
}

function asGltf({ json, binary }: GltfDocument): Uint8Array[] {
  const bytes = joinBytes(binary.pieces);
  const uri = `data:application/octet-stream;base64,${btoa(strFromU8(bytes, true))}`;
  if (bytes.length > 0) json.buffers = [{ byteLength: bytes.length, uri }];
  return [new TextEncoder().encode(JSON.stringify(json))];
}

/** The nodes as they are now. The pieces of the file may be views on the scene's own arrays. */
export async function writeGltf(roots: SceneNode[], options: GltfOptions): Promise<Uint8Array[]> {
  const data = capture(roots, options.onlyVisible);
  const images = await imageFilesOf(data.materials, Object.keys(IMAGE_TYPES), options);
  const document = new GltfDocument(data, options);
  const slicer = new TimeSlicer();
  const lightIndices = await slicer.run(writeNodes(document));
  // After the geometry, so that a slow download of this file can be shown without its images.
  writeMaterials(document, images);
  await slicer.run(writeAnimations(document, lightIndices));
  writeAbout(document);
  return options.binary === false ? asGltf(document) : asGlb(document);
}
