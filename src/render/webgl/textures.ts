// three wants an image's pixels for as long as it is in use. Uploaded here, they can be freed at once.
import { ExternalTexture } from 'three';
import { idOf } from '../../base/identity.js';
import type { ResourceScope } from '../../gpu/resource-scope.js';
import { ANISOTROPY, sizeOfPixels, StreamedImage } from '../../gpu/streamed-image.js';
import {
  type Compression,
  isTrilinear,
  type Pixels,
  type Sampler,
  type TextureImage,
} from '../../scene/texture.js';
import type { Context } from './context.js';

const EXTENSIONS: Record<Compression, string> = {
  astc: 'WEBGL_compressed_texture_astc',
  bc: 'EXT_texture_compression_bptc',
  etc2: 'WEBGL_compressed_texture_etc',
};

/** The Khronos registry's numbers for each format: linear, then sRGB. */
const FORMATS: Partial<Record<GPUTextureFormat, [number, number]>> = {
  rgba8unorm: [0x8058, 0x8c43],
  'astc-4x4-unorm': [0x93b0, 0x93d0],
  'bc7-rgba-unorm': [0x8e8c, 0x8e8d],
  'etc2-rgb8unorm': [0x9274, 0x9275],
  'etc2-rgba8unorm': [0x9278, 0x9279],
};

const WRAPS = {
  repeat: 'REPEAT',
  'mirror-repeat': 'MIRRORED_REPEAT',
  'clamp-to-edge': 'CLAMP_TO_EDGE',
} as const;
const FILTERS = { nearest: 'NEAREST', linear: 'LINEAR' } as const;

/** Through three's record of the state. */
function bind({ gl, renderer }: Context, handle: WebGLTexture): void {
  renderer.state.activeTexture(gl.TEXTURE0);
  renderer.state.bindTexture(gl.TEXTURE_2D, handle);
}

export function bindForUpload(context: Context, handle: WebGLTexture, sampler: Sampler): void {
  const { wrapU, wrapV, magFilter, minFilter, mipmapFilter } = sampler;
  const { gl } = context;
  bind(context, handle);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  const min = FILTERS[minFilter];
  const mipmapped =
    mipmapFilter === 'none' ? min : (`${min}_MIPMAP_${FILTERS[mipmapFilter]}` as const);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl[WRAPS[wrapU]]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl[WRAPS[wrapV]]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl[FILTERS[magFilter]]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[mipmapped]);
}

/** One image in one colour space with one sampler. */
export class GlImage extends StreamedImage {
  readonly #handle: WebGLTexture;
  #anisotropic = false;

  constructor(
    private readonly context: Context,
    image: TextureImage,
    private readonly srgb: boolean,
    private readonly sampler: Sampler,
  ) {
    const { gl, renderer } = context;
    const kinds = Object.keys(EXTENSIONS) as Compression[];
    super(image, {
      maxSize: renderer.capabilities.maxTextureSize,
      compressions: kinds.filter((kind) => gl.getExtension(EXTENSIONS[kind])),
    });
    this.#handle = gl.createTexture();
  }

  /** For one slot of one material, which gives it its own transform. */
  createTexture(): ExternalTexture {
    return new ExternalTexture(this.#handle);
  }

  /** Anisotropic filtering is dear, and in motion it is missed only in colours. */
  filterFor(moving: boolean): void {
    const anisotropic = this.srgb || !moving;
    if (anisotropic === this.#anisotropic) return;
    this.#anisotropic = anisotropic;
    const { gl, renderer } = this.context;
    const extension = gl.getExtension('EXT_texture_filter_anisotropic');
    if (!extension || !isTrilinear(this.sampler)) return;
    const taps = anisotropic ? Math.min(ANISOTROPY, renderer.capabilities.getMaxAnisotropy()) : 1;
    bind(this.context, this.#handle);
    gl.texParameteri(gl.TEXTURE_2D, extension.TEXTURE_MAX_ANISOTROPY_EXT, taps);
  }

  override destroy(): void {
    super.destroy();
    this.context.gl.deleteTexture(this.#handle);
  }

  protected upload(pixels: Pixels): void {
    const { gl } = this.context;
    const { TEXTURE_2D, RGBA, UNSIGNED_BYTE } = gl;
    const [width, height] = sizeOfPixels(pixels);
    const { format, levels } =
      'levels' in pixels ? pixels : { format: 'rgba8unorm' as const, levels: [] };
    const internal = FORMATS[format]![Number(this.srgb)];
    const compressed = format !== 'rgba8unorm';
    bindForUpload(this.context, this.#handle, this.sampler);
    if (!('levels' in pixels)) gl.texImage2D(TEXTURE_2D, 0, internal, RGBA, UNSIGNED_BYTE, pixels);
    levels.forEach((texels, level) => {
      const [across, down] = [width >> level || 1, height >> level || 1];
      if (compressed) gl.compressedTexImage2D(TEXTURE_2D, level, internal, across, down, 0, texels);
      else gl.texImage2D(TEXTURE_2D, level, internal, across, down, 0, RGBA, UNSIGNED_BYTE, texels);
    });
    if (compressed || levels.length > 1) {
      gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
      this.bytes = levels.reduce((sum, { length }) => sum + length, 0);
    } else {
      gl.generateMipmap(TEXTURE_2D);
      this.bytes = Math.ceil((width * height * 16) / 3);
    }
  }
}

export function holdImage(
  context: Context,
  resources: ResourceScope,
  image: TextureImage,
  srgb: boolean,
  sampler: Sampler,
): GlImage {
  const key = `image ${idOf(image)} ${srgb} ${JSON.stringify(sampler)}`;
  return resources.hold(key, () => new GlImage(context, image, srgb, { ...sampler }));
}
