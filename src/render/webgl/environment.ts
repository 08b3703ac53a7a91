// three's own prefilter blurs too little, and takes the sun around to the back of a matte surface.
import {
  ExternalTexture,
  HalfFloatType,
  LinearMipmapLinearFilter,
  type Texture,
  WebGLCubeRenderTarget,
} from 'three';
import fragmentShader from '../../../shaders/webgl/environment.glsl';
import { idOf } from '../../base/identity.js';
import type { Resource, ResourceScope } from '../../gpu/resource-scope.js';
import type { EnvironmentSource, Panorama } from '../../scene/scene.js';
import { DEFAULT_SAMPLER, type Sampler } from '../../scene/texture.js';
import { cubeOf, IRRADIANCE_SIZE, isExhaustive, roughnessOfLevel } from '../lighting/ibl-levels.js';
import { packPanorama } from '../lighting/packed-panorama.js';
import type { Context } from './context.js';
import { Eye } from './eye.js';
import { Screen } from './screen.js';
import { bindForUpload } from './textures.js';

const JOBS = { studio: 0, panorama: 1, sampled: 2, exhaustive: 3 };
const SAMPLER: Sampler = { ...DEFAULT_SAMPLER, wrapV: 'clamp-to-edge', mipmapFilter: 'none' };

function cube(size: number, mipmaps: 'none' | 'generated' | 'drawn'): WebGLCubeRenderTarget {
  const target = new WebGLCubeRenderTarget(size, {
    type: HalfFloatType,
    depthBuffer: false,
    generateMipmaps: mipmaps === 'generated',
    ...(mipmaps !== 'none' && { minFilter: LinearMipmapLinearFilter }),
  });
  // three makes a framebuffer for each entry.
  if (mipmaps === 'drawn') target.texture.mipmaps = new Array(Math.log2(size) + 1);
  return target;
}

/** An environment, prefiltered for every roughness. All but `loading` wait for it to end. */
export class Environment implements Resource {
  loading?: Promise<void>;
  radiance: Texture | null = null;
  irradiance: Texture | null = null;
  /** With its top row first. */
  panorama: Texture | null = null;
  roughestLevel = 0;
  /** The textures times this are the radiance. */
  scale = 1;
  bytes = 0;
  readonly #owned: { dispose(): void }[] = [];
  #destroyed = false;

  constructor(
    private readonly context: Context,
    source: EnvironmentSource,
  ) {
    this.loading = this.#load(source).finally(() => (this.loading = undefined));
  }

  destroy(): void {
    this.#destroyed = true;
    for (const texture of this.#owned.splice(0)) texture.dispose();
  }

  async #load(source: EnvironmentSource): Promise<void> {
    const { context } = this;
    const { renderer } = context;
    const { size, roughestLevel } = cubeOf(source);
    const uniforms = { job: 0, face: 0, roughness: 0, roughestLevel, panorama: null, source: null };
    const screen = context.keep('prefilter', () => new Screen({ fragmentShader }).set(uniforms));
    const [sharp, radiance, irradiance] = [
      cube(size, 'generated'),
      cube(size, 'drawn'),
      cube(IRRADIANCE_SIZE, 'none'),
    ];
    const eye = new Eye();
    this.#owned.push(sharp, radiance, irradiance);
    renderer.setRenderTarget(irradiance);
    renderer.compile(screen, eye);
    await Promise.all([
      context.compiled([screen.material]),
      source !== 'studio' && this.#upload(source),
    ]);
    if (this.#destroyed || context.lost) return this.destroy();

    const paint = (target: WebGLCubeRenderTarget, level: number, job: number): void => {
      target.viewport.set(0, 0, target.width >> level, target.width >> level);
      for (let face = 0; face < 6; face++) {
        renderer.setRenderTarget(target, face, level);
        renderer.render(screen.set({ job, face }), eye);
      }
    };
    const filter = (target: WebGLCubeRenderTarget, level: number, roughness: number): void => {
      screen.set({ source: sharp.texture, roughness });
      paint(target, level, isExhaustive(target.width >> level) ? JOBS.exhaustive : JOBS.sampled);
    };
    screen.set({ ...uniforms, panorama: this.panorama });
    paint(sharp, 0, source === 'studio' ? JOBS.studio : JOBS.panorama);
    for (let level = 0; level <= roughestLevel; level++) {
      filter(radiance, level, roughnessOfLevel(level, roughestLevel));
    }
    filter(irradiance, 0, 1);
    screen.set(uniforms);
    renderer.setRenderTarget(null);
    sharp.dispose();
    Object.assign(this, {
      radiance: radiance.texture,
      irradiance: irradiance.texture,
      roughestLevel,
    });
    this.bytes += ((4 / 3) * size ** 2 + IRRADIANCE_SIZE ** 2) * 6 * 8;
  }

  async #upload(panorama: Panorama): Promise<void> {
    const { gl, renderer } = this.context;
    const { texels, width, height, scale } = await packPanorama(
      panorama,
      renderer.capabilities.maxTextureSize,
    );
    const handle = gl.createTexture();
    this.#owned.push({ dispose: () => gl.deleteTexture(handle) });
    bindForUpload(this.context, handle, SAMPLER);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGB9_E5,
      width,
      height,
      0,
      gl.RGB,
      gl.UNSIGNED_INT_5_9_9_9_REV,
      texels,
    );
    this.panorama = new ExternalTexture(handle);
    this.scale = scale;
    this.bytes += texels.byteLength;
  }
}

/** Each source is prefiltered once for the page. The studio is small, and stays. */
export function holdEnvironment(
  context: Context,
  resources: ResourceScope,
  source: EnvironmentSource,
): Environment {
  const create = (): Environment => new Environment(context, source);
  return source === 'studio'
    ? context.keep('studio', create)
    : resources.hold(`environment ${idOf(source)}`, create);
}
