import {
  EquirectangularReflectionMapping,
  ExternalTexture,
  PMREMGenerator,
  type WebGLRenderTarget,
} from 'three';
import { idOf } from '../../base/identity.js';
import type { Resource, ResourceScope } from '../../gpu/resource-scope.js';
import type { EnvironmentSource } from '../../scene/scene.js';
import { DEFAULT_SAMPLER, type Sampler } from '../../scene/texture.js';
import { type PackedPanorama, packPanorama } from '../lighting/packed-panorama.js';
import type { Context } from './context.js';
import { studioPanorama } from './studio.js';
import { bindForUpload } from './textures.js';

/** The side of the prefiltered cube. */
const STUDIO_SIZE = 128;
const PANORAMA_SIZE = 256;
const SAMPLER: Sampler = { ...DEFAULT_SAMPLER, wrapV: 'clamp-to-edge', mipmapFilter: 'none' };

/** three's panoramas start with their bottom row. */
function upsideDown({ texels, width, height }: PackedPanorama): Uint32Array {
  const turned = new Uint32Array(texels.length);
  for (let y = 0; y < height; y++) {
    turned.set(texels.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  }
  return turned;
}

/** A panorama on the GPU: prefiltered for every roughness, or as sharp as it is. */
export class Environment implements Resource {
  loading?: Promise<void>;
  /** Absent until `loading` has ended. */
  texture?: ExternalTexture | WebGLRenderTarget['texture'];
  /** The texture times this is the radiance. */
  scale = 1;
  bytes = 0;
  #free?: () => void;
  #destroyed = false;

  constructor(
    private readonly context: Context,
    source: EnvironmentSource,
    sharp: boolean,
  ) {
    this.loading = this.#load(source, sharp).finally(() => (this.loading = undefined));
  }

  destroy(): void {
    this.#destroyed = true;
    this.#free?.();
  }

  async #load(source: EnvironmentSource, sharp: boolean): Promise<void> {
    const { gl, renderer } = this.context;
    const around = 4 * (source === 'studio' ? STUDIO_SIZE : PANORAMA_SIZE);
    const panorama = source === 'studio' ? studioPanorama() : source;
    const packed = await packPanorama(
      panorama,
      sharp ? renderer.capabilities.maxTextureSize : around,
    );
    if (this.#destroyed || this.context.lost) return;
    const { width, height, scale } = packed;
    const handle = gl.createTexture();
    bindForUpload(this.context, handle, SAMPLER);
    const type = gl.UNSIGNED_INT_5_9_9_9_REV;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB9_E5, width, height, 0, gl.RGB, type, upsideDown(packed));
    const texture = new ExternalTexture(handle);
    this.scale = scale;
    if (sharp) {
      this.texture = texture;
      this.bytes = width * height * 4;
      this.#free = () => gl.deleteTexture(handle);
      return;
    }
    // three chooses the cube's size by the image's width.
    Object.assign(texture, { image: { width: around }, mapping: EquirectangularReflectionMapping });
    const generator = new PMREMGenerator(renderer);
    const target = generator.fromEquirectangular(texture);
    generator.dispose();
    gl.deleteTexture(handle);
    this.texture = target.texture;
    this.bytes = target.width * target.height * 8;
    this.#free = () => target.dispose();
  }
}

/** Each source is prefiltered once for the page. The studio is small, and stays. */
export function holdEnvironment(
  context: Context,
  resources: ResourceScope,
  source: EnvironmentSource,
  sharp = false,
): Environment {
  if (source === 'studio')
    return context.keep('studio', () => new Environment(context, source, false));
  const create = (): Environment => new Environment(context, source, sharp);
  return resources.hold(`environment ${idOf(source)} ${sharp}`, create);
}
