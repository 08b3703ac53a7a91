import {
  createTexture,
  DEFAULT_SAMPLER,
  type Sampler,
  type Texture,
  type TextureImage,
} from '../../scene/texture.js';
import { lasting } from './buffers.js';
import type { GltfFile } from './gltf-file.js';
import { asText, isAbsent, isIndex, type Json } from './schema.js';

export const NEAREST = 9728;
export const WRAP_MODES = new Map<unknown, GPUAddressMode>([
  [33071, 'clamp-to-edge'],
  [33648, 'mirror-repeat'],
]);
export const MIN_FILTERS = new Map<unknown, [Sampler['minFilter'], Sampler['mipmapFilter']]>([
  [NEAREST, ['nearest', 'none']],
  [9729, ['linear', 'none']],
  [9984, ['nearest', 'nearest']],
  [9985, ['linear', 'nearest']],
  [9986, ['nearest', 'linear']],
]);

/** Makes textures from the JSON alone. Their images get their bytes later. */
export class TextureReader {
  readonly #samplers = new Map([[JSON.stringify(DEFAULT_SAMPLER), DEFAULT_SAMPLER]]);
  /** By URI or buffer view, as exporters list one image many times. */
  readonly #images = new Map<unknown, TextureImage>();

  constructor(
    private readonly file: GltfFile,
    private readonly loadView: (index: unknown, place: string) => Promise<Uint8Array>,
  ) {}

  read(info: Json, place: string): Texture | undefined {
    const { file } = this;
    const index = file.optionalIndex('textures', info.index, place);
    if (index === undefined) return undefined;
    const json = file.list('textures')[index];
    const texturePlace = `textures[${index}]`;
    let source: number | undefined;
    for (const extension of file.extensions) {
      source ??= file.optionalIndex('images', extension.imageOf?.(json), texturePlace);
    }
    source ??= file.optionalIndex('images', json.source, texturePlace);
    if (source === undefined) {
      if (isAbsent(json.source)) file.leftOut(texturePlace, 'it has no image');
      return undefined;
    }
    const sampler = file.optionalIndex('samplers', json.sampler, texturePlace);
    const texture = createTexture(this.#image(source), {
      sampler:
        sampler === undefined ? DEFAULT_SAMPLER : this.#sampler(file.list('samplers')[sampler]),
      uvSet: isIndex(info.texCoord, Infinity) ? info.texCoord : 0,
    });
    for (const extension of file.extensions) extension.texture?.(info, texture, file, place);
    return texture;
  }

  /** Equal samplers are one object, so that slots which share an image can share a binding. */
  #sampler(json: Json): Sampler {
    const [minFilter, mipmapFilter] = MIN_FILTERS.get(json.minFilter) ?? ['linear', 'linear'];
    const sampler: Sampler = {
      wrapU: WRAP_MODES.get(json.wrapS) ?? 'repeat',
      wrapV: WRAP_MODES.get(json.wrapT) ?? 'repeat',
      magFilter: json.magFilter === NEAREST ? 'nearest' : 'linear',
      minFilter,
      mipmapFilter,
    };
    const key = JSON.stringify(sampler);
    if (!this.#samplers.has(key)) this.#samplers.set(key, sampler);
    return this.#samplers.get(key)!;
  }

  #image(index: number): TextureImage {
    const { file } = this;
    const json = file.list('images')[index];
    const uri = isAbsent(json.bufferView) ? asText(json.uri) : '';
    if (uri && !/^data:/i.test(uri)) return file.context.image(uri);
    const key = uri || json.bufferView;
    const place = `images[${index}]`;
    const image =
      this.#images.get(key) ??
      file.context.image(asText(json.name) ? `${place} "${json.name}"` : place, async () => {
        if (uri) return file.context.sibling(uri);
        return lasting(file, await this.loadView(json.bufferView, place));
      });
    this.#images.set(key, image);
    return image;
  }
}
