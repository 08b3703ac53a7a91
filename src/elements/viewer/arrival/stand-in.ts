import { imageFromBytes } from '../../../formats/image.js';
import type { Limits } from '../../../formats/load-options.js';
import type { Vec4 } from '../../../base/vectors.js';
import type { PixelLevels, Pixels, TextureImage } from '../../../scene/texture.js';
import { blankCanvas } from '../background.js';

/** A fade is mixed on the CPU, from a copy of the image that is no larger than this. */
const FADE_SIZE = 256;

function texelsOf(pixels: Pixels): PixelLevels {
  if ('levels' in pixels) return pixels;
  const { width, height } = pixels;
  const context = blankCanvas(width, height);
  context.drawImage(pixels, 0, 0);
  if (pixels instanceof ImageBitmap) pixels.close();
  const { buffer } = context.getImageData(0, 0, width, height).data;
  return { format: 'rgba8unorm', width, height, levels: [new Uint8Array(buffer)] };
}

/** Takes an image's place in a material, so that the shader is already the one that it will need. */
export class StandIn implements TextureImage {
  version = 0;
  /** Whether a renderer has asked for it. */
  drawn = false;
  #share = 0;
  #copy?: PixelLevels;

  constructor(
    readonly name: string,
    private readonly texel: Vec4,
  ) {}

  /** From 0, the plain texel, to 1, the image. */
  get share(): number {
    return this.#share;
  }

  set share(share: number) {
    this.#share = share;
    this.version++;
  }

  /** Decodes a copy of its own, which leaves the image's full-size pixels ready for the GPU. */
  async take(bytes: Uint8Array, limits: Limits): Promise<void> {
    const image = imageFromBytes(bytes, this.name, limits);
    this.#copy = texelsOf(await image.decode({ maxSize: FADE_SIZE, compressions: [] }));
  }

  async decode(): Promise<Pixels> {
    this.drawn = true;
    const { texel, share } = this;
    const { width = 1, height = 1, levels = [Uint8Array.from(texel)] } = this.#copy ?? {};
    const [image] = levels;
    const mixed = new Uint8Array(image.length);
    for (let i = 0; i < mixed.length; i++)
      mixed[i] = texel[i % 4] + (image[i] - texel[i % 4]) * share;
    return { format: 'rgba8unorm', width, height, levels: [mixed] };
  }
}
