import prefilterShader from '../../../shaders/lighting/ibl/prefilter.wgsl';
import studioShader from '../../../shaders/lighting/ibl/studio.wgsl';
import { lazy } from '../../base/lazy.js';
import { downsamplePipeline, drawFullscreen, generateMipmaps } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { ResourceScope, Resource } from '../../gpu/resource-scope.js';
import { idOf } from '../../base/identity.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import { RenderTexture } from '../../gpu/render-texture.js';
import type { EnvironmentSource } from '../../scene/scene.js';
import type { CubePainter } from './cube-painter.js';
import { cubeOf, IRRADIANCE_SIZE, isExhaustive, roughnessOfLevel } from './ibl-levels.js';

const FORMAT = 'rgba16float';

/** An environment, prefiltered for every roughness. All but `loading` wait for it to end. */
export class Ibl implements Resource {
  loading?: Promise<void>;
  failed = false;
  radiance!: GPUTextureView;
  irradiance!: GPUTextureView;
  /** The level of `radiance` that stands for roughness 1. */
  roughestLevel = 0;
  scale = 1;
  panorama?: GPUTextureView;
  bytes = 0;
  readonly #owned: { destroy(): void }[] = [];
  #destroyed = false;

  constructor(
    private readonly gpu: Gpu,
    source: EnvironmentSource,
  ) {
    this.loading = this.#load(source).then(() => (this.loading = undefined));
    this.loading.catch(() => (this.failed = true));
  }

  destroy(): void {
    this.#destroyed = true;
    for (const texture of this.#owned) texture.destroy();
  }

  async #load(source: EnvironmentSource): Promise<void> {
    const { gpu } = this;
    const targets = [{ format: FORMAT } as const];
    const layouts = [gpu.layout(['cube', 'sampler'])];
    const filters = ['filterSampled', 'filterExhaustive'].map((fragment) =>
      gpu.pipelines.render({ shader: prefilterShader, fragment, targets, layouts }),
    );
    const mipmapper = downsamplePipeline(gpu, FORMAT);
    let painter: CubePainter;
    if (source === 'studio') {
      const recipe = { shader: studioShader, fragment: 'studio', targets, layouts: [] };
      painter = { pipeline: gpu.pipelines.render(recipe), groups: [], scale: 1 };
    } else {
      painter = await (
        await lazy(() => import('./panorama-painter.js'))
      ).panoramaPainter(gpu, source, targets);
    }
    const { image } = painter;
    if (image) {
      this.#owned.push(image);
      this.panorama = image.createView();
      this.bytes += image.width * image.height * 4;
    }
    await Promise.all([painter.pipeline, mipmapper, ...filters].map(({ ready }) => ready));
    if (this.#destroyed) return this.destroy();
    this.scale = painter.scale;
    const { size, roughestLevel } = cubeOf(source);
    this.roughestLevel = roughestLevel;
    await gpu.guardMemory(() => this.#prefilter(painter, filters, size));
  }

  #prefilter(painter: CubePainter, [sampled, exhaustive]: Pipeline[], size: number): void {
    const { gpu } = this;
    const cube = (width: number, levels: number): RenderTexture =>
      new RenderTexture(gpu, 'environment', {
        format: FORMAT,
        width,
        height: width,
        layers: 6,
        levels,
      });
    const cubeView = ({ texture }: RenderTexture): GPUTextureView =>
      texture.createView({ dimension: 'cube' });

    // The samples in a lobe's tail are far apart, and need coarser levels than any that is kept.
    const sharp = cube(size, this.roughestLevel + 3);
    const radiance = cube(size, this.roughestLevel + 1);
    const irradiance = cube(IRRADIANCE_SIZE, 1);
    const encoder = gpu.device.createCommandEncoder();
    const groups = [
      gpu.bindGroup(gpu.layout(['cube', 'sampler']), [cubeView(sharp), gpu.sampler()]),
    ];
    const filter = (target: RenderTexture, level: number, roughness: number): void => {
      const pipeline = isExhaustive(target.texture.width >> level) ? exhaustive : sampled;
      for (let face = 0; face < 6; face++) {
        const instance = face + 8 * Math.round(roughness * 1000);
        drawFullscreen(encoder, target.slice(level, face), pipeline, groups, instance);
      }
    };

    for (let face = 0; face < 6; face++) {
      drawFullscreen(encoder, sharp.slice(0, face), painter.pipeline, painter.groups, face);
    }
    generateMipmaps(gpu, encoder, sharp);
    for (let level = 0; level <= this.roughestLevel; level++) {
      filter(radiance, level, roughnessOfLevel(level, this.roughestLevel));
    }
    filter(irradiance, 0, 1);
    gpu.device.queue.submit([encoder.finish()]);
    sharp.destroy();

    this.#owned.push(radiance, irradiance);
    this.bytes += radiance.bytes + irradiance.bytes;
    this.radiance = cubeView(radiance);
    this.irradiance = cubeView(irradiance);
  }
}

/** Each source is prefiltered once for the whole device. The studio is small, and stays. */
export function holdIbl(gpu: Gpu, resources: ResourceScope, source: EnvironmentSource): Ibl {
  const create = (): Ibl => new Ibl(gpu, source);
  if (source !== 'studio') return resources.hold(`environment ${idOf(source)}`, create);
  const kept = gpu.keep('studio', () => ({ studio: create() }));
  if (kept.studio.failed) kept.studio = create();
  return kept.studio;
}
