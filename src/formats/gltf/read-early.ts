// Reading a glTF before all of its images have come.
import { nextTask } from '../../base/time-slicer.js';
import type { ModelData } from '../../scene/model-data.js';
import type { TextureImage } from '../../scene/texture.js';
import { EncodedImage } from '../image.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfReading } from './read-gltf.js';
import { isIndex, type Json } from './schema.js';

/** How much of a GLB's binary chunk holds all but images. Undefined if other buffers are in use. */
function geometryLength(file: GltfFile): number | undefined {
  if (file.list('buffers').some(({ uri }) => uri)) return undefined;
  const images = new Set(file.list('images').map(({ bufferView }) => bufferView));
  for (const { bufferView } of file.list('accessors')) images.delete(bufferView);
  let length = 0;
  for (const [index, view] of file.list('bufferViews').entries()) {
    if (images.has(index)) continue;
    let range: Json | undefined;
    for (const extension of file.extensions) range ??= extension.storedRange?.(view);
    const { buffer, byteOffset = 0, byteLength } = range ?? view;
    const isPlain = buffer === 0 && isIndex(byteOffset, Infinity) && isIndex(byteLength, Infinity);
    if (!isPlain) return undefined;
    length = Math.max(length, byteOffset + byteLength);
  }
  return length;
}

/** The model as soon as all but its images has come. It is the one that the load will end with. */
export async function readEarly(reading: GltfReading): Promise<ModelData> {
  const { file, binaryChunk, buffersLoaded } = reading;
  const length = geometryLength(file);
  const start = length && (await binaryChunk?.start(length));
  if (!start || start.length < length) await buffersLoaded;
  else if (!file.buffers.has(0)) file.buffers.set(0, start);
  return reading.readRest();
}

/** Those of the model's images whose bytes have not come. */
export async function missingImages({ materials }: ModelData): Promise<Set<TextureImage>> {
  const textures = materials.flatMap(({ textures }) => Object.values(textures));
  const images = new Set(textures.map(({ image }) => image));
  for (const image of images) {
    if (!(image instanceof EncodedImage)) continue;
    Promise.resolve(image.bytes).then(
      () => images.delete(image),
      () => {},
    );
  }
  await nextTask();
  return images;
}

/** The images that no part shows until a variant is chosen. */
export function imagesOfVariants({ meshes, materials }: ModelData): TextureImage[] {
  const parts = meshes.flatMap((mesh) => mesh.parts);
  const imagesOf = (indices: number[]): TextureImage[] =>
    [...new Set(indices)].flatMap((index) =>
      Object.values(materials[index].textures).map(({ image }) => image),
    );
  const usual = new Set(imagesOf(parts.map(({ material }) => material)));
  const chosen = parts.flatMap(({ variantMaterials }) => [...(variantMaterials?.values() ?? [])]);
  return imagesOf(chosen).filter((image) => !usual.has(image));
}

/** Proceeds once a GLB lacks nothing but images of other variants. */
export async function proceedWithoutVariants(
  reading: GltfReading,
  proceed: () => void,
): Promise<void> {
  const { context } = reading.file;
  const model = await readEarly(reading);
  if (imagesOfVariants(model).length === 0) return;
  await Promise.all([...context.imageLoads.keys()].map((image) => (image as EncodedImage).bytes));
  context.files.track(reading.buffersLoaded);
  proceed();
}
