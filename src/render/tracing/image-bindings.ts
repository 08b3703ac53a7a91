import resampleShader from '../../../shaders/tracing/resample.wgsl';
import {
  downsamplePipeline,
  drawFullscreen,
  generateMipmaps,
  readerOf,
} from '../../gpu/fullscreen.js';
import type { BindingKind, Gpu } from '../../gpu/gpu.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import { fullLevelCount, RenderTexture } from '../../gpu/render-texture.js';
import type { Resource } from '../../gpu/resource-scope.js';
import type { StoredImage } from '../../gpu/texture-store.js';
import { SLOT_NAMES } from '../../scene/material-table.js';
import type { Materials } from '../gpu-scene/materials.js';

/** Both as in shaders/tracing/images.wgsl. Seven is what is left of a stage's sixteen textures. */
const DIRECT_IMAGES = 7;
const TABLE_LENGTH = 1024;
const FORMAT = 'rgba8unorm-srgb';
const LARGEST_LAYER = 4096;

export const IMAGE_BINDINGS: BindingKind[] = [
  'uniform',
  'sampler',
  'layers',
  ...Array<BindingKind>(DIRECT_IMAGES).fill('texture'),
];

export function imagePipelinesReady(gpu: Gpu): Promise<unknown> {
  return Promise.all([resamplePipeline(gpu).ready, downsamplePipeline(gpu, FORMAT).ready]);
}

function resamplePipeline(gpu: Gpu): Pipeline {
  return gpu.pipelines.render({
    shader: resampleShader,
    fragment: 'resample',
    targets: [{ format: FORMAT }],
    layouts: [gpu.layout(['texture', 'sampler'])],
  });
}

const texelsOf = ({ size }: StoredImage): number => size[0] * size[1];

/** The largest first, as they would lose most by resampling. Rays find occlusion themselves. */
export function tracedImagesOf({ records }: Materials): StoredImage[] {
  const uses = [...new Set([...records].map(({ binding }) => binding))].flatMap(
    ({ structure, images }) =>
      structure.slots
        .filter(({ name, binding }) => name !== 'occlusion' && images[binding].view)
        .map(({ name, binding }) => ({ rank: SLOT_NAMES.indexOf(name), image: images[binding] })),
  );
  uses.sort((a, b) => texelsOf(b.image) - texelsOf(a.image) || a.rank - b.rank);
  return [...new Set(uses.map(({ image }) => image))];
}

/**
 * Lets a ray read any of the scene's images. WebGPU has no arrays of bindings, so the first few are
 * bound as they are, and the rest are resampled into the layers of one texture.
 */
export class ImageBindings implements Resource {
  /** As `IMAGE_BINDINGS`. */
  readonly resources: (GPUBuffer | GPUTextureView | GPUSampler)[];
  readonly #table: GPUBuffer;
  readonly #overflow: RenderTexture;

  /** Wait for `imagePipelinesReady`. The layers share at most so many `texels`. */
  constructor(gpu: Gpu, materials: Materials, wanted: StoredImage[], texels: number) {
    const { device } = gpu;
    const images = wanted.slice(0, DIRECT_IMAGES + device.limits.maxTextureArrayLayers);
    const rest = images.slice(DIRECT_IMAGES);
    const largest = Math.min(Math.max(1, ...rest.flatMap(({ size }) => size)), LARGEST_LAYER);
    const side = Math.min(Math.floor(Math.sqrt(texels / rest.length)), largest);
    const levels = fullLevelCount(side, side);
    const shape = { width: side, height: side, layers: rest.length || 1, levels };
    this.#overflow = new RenderTexture(gpu, 'traced images', { format: FORMAT, ...shape });
    const encoder = device.createCommandEncoder();
    rest.forEach(({ view }, layer) => {
      drawFullscreen(encoder, this.#overflow.slice(0, layer), resamplePipeline(gpu), [
        readerOf(gpu, view!),
      ]);
    });
    generateMipmaps(gpu, encoder, this.#overflow);
    device.queue.submit([encoder.finish()]);

    const entries = new Float32Array(TABLE_LENGTH * 4);
    images.forEach((image, place) => {
      const { id } = materials.images.get(image)!;
      const size = place < DIRECT_IMAGES ? image.size : [side, side];
      // The last entry stays empty, for all ids from there on.
      if (id < TABLE_LENGTH - 1) entries.set([place + 1, ...size], id * 4);
    });
    this.#table = gpu.uniformBuffer(entries.byteLength);
    device.queue.writeBuffer(this.#table, 0, entries);

    this.resources = [
      this.#table,
      gpu.sampler({ addressModeU: 'repeat', addressModeV: 'repeat', mipmapFilter: 'nearest' }),
      this.#overflow.texture.createView({ dimension: '2d-array' }),
      ...Array.from({ length: DIRECT_IMAGES }, (_, i) => images[i]?.view ?? gpu.blankView(FORMAT)),
    ];
  }

  get bytes(): number {
    return this.#table.size + this.#overflow.bytes;
  }

  destroy(): void {
    this.#table.destroy();
    this.#overflow.destroy();
  }
}
