import type { Vec2 } from '../base/vectors.js';

export type Compression = 'astc' | 'bc' | 'etc2';

/** What the device that asks for an image can take. */
export interface DecodeTarget {
  maxSize: number;
  compressions: Compression[];
  /** Hears that the image's file has fallen silent. `decode` goes on waiting for it. */
  onStall?: (reason: string) => void;
}

/** Ready-made mip levels, largest first. A single uncompressed level gets mipmaps on the GPU. */
export interface PixelLevels {
  /** The linear variant of the format; the texture's slot decides whether it is read as sRGB. */
  format: GPUTextureFormat;
  width: number;
  height: number;
  levels: Uint8Array[];
}

/** An ImageBitmap is closed once it is uploaded. */
export type Pixels = ImageBitmap | HTMLCanvasElement | HTMLVideoElement | PixelLevels;

/** An image, shared by identity. It stays encoded, and is decoded again after a device loss. */
export interface TextureImage {
  /** Names the image in warnings. */
  name: string;
  /** Raise it to have the image decoded and uploaded again. */
  version: number;
  /** `decode` downloads it, so a scene that is on screen is drawn without it in the meantime. */
  remote?: boolean;
  /** The image's file, if it has one. An export copies that, and otherwise encodes the pixels. */
  readonly bytes?: Uint8Array | Promise<Uint8Array>;
  decode(target: DecodeTarget): Promise<Pixels>;
}

export interface Sampler {
  wrapU: GPUAddressMode;
  wrapV: GPUAddressMode;
  magFilter: GPUFilterMode;
  minFilter: GPUFilterMode;
  mipmapFilter: GPUMipmapFilterMode | 'none';
}

/** An image as one material slot uses it. The transform is KHR_texture_transform's. */
export interface Texture {
  image: TextureImage;
  sampler: Sampler;
  uvSet: number;
  offset: Vec2;
  scale: Vec2;
  rotation: number;
}

export const DEFAULT_SAMPLER: Readonly<Sampler> = {
  wrapU: 'repeat',
  wrapV: 'repeat',
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
};

export function isTrilinear({ magFilter, minFilter, mipmapFilter }: Sampler): boolean {
  return [magFilter, minFilter, mipmapFilter].every((filter) => filter === 'linear');
}

export function createTexture(image: TextureImage, options?: Partial<Texture>): Texture {
  return {
    image,
    sampler: DEFAULT_SAMPLER,
    uvSet: 0,
    offset: [0, 0],
    scale: [1, 1],
    rotation: 0,
    ...options,
  };
}
