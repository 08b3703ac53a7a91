import thumbnailShader from '../../../shaders/occlusion/thumbnail.wgsl';
import { drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/holdings.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import { RenderTexture } from '../../gpu/render-texture.js';
import type { Material } from '../../scene/material.js';
import type { Texture } from '../../scene/texture.js';
import type { Content } from '../draws/content.js';
import type { MaterialBinding } from '../draws/materials.js';

const FORMAT = 'rgba8unorm-srgb';
/** As `TracedMaterial` in shaders/occlusion/obstacle.wgsl. */
const RECORD_LENGTH = 24;
const SLOTS = ['baseColor', 'emissive', 'metallicRoughness'] as const;
const WRAPS: GPUAddressMode[] = ['repeat', 'clamp-to-edge', 'mirror-repeat'];
/** All thumbnails share this many texels. */
const TEXELS = 2 ** 19;
const LARGEST_THUMBNAIL = 256;

/** A material, as framed or unframed content uses it. */
export interface MaterialUse {
  material: Material;
  framed: boolean;
}

/** A ray has one pair of texture coordinates, which is this texture's. */
export function leadingTextureOf({ textures }: Material): Texture | undefined {
  return textures.baseColor ?? textures.emissive ?? textures.metallicRoughness;
}

export function thumbnailPipeline(gpu: Gpu): Pipeline {
  return gpu.pipelines.render({
    shader: thumbnailShader,
    fragment: 'drawThumbnail',
    targets: [{ format: FORMAT }],
    layouts: [gpu.layout(['texture', 'sampler'])],
  });
}

function recordOf({ material, framed }: MaterialUse, layers: number[]): number[] {
  const { baseColor, alphaMode, thickness, unlit } = material;
  const sampler = leadingTextureOf(material)?.sampler;
  const cutoff = { opaque: 0, mask: material.alphaCutoff, blend: -1 }[alphaMode];
  const depth = thickness / material.attenuationDistance;
  return [
    ...baseColor,
    ...material.emissive.map((channel) => channel * material.emissiveStrength),
    material.specularGlossiness ? 0 : material.metallic,
    ...material.attenuationColor.map((channel) => (thickness > 0 ? channel ** depth : -1)),
    unlit ? 0 : material.transmission,
    ...layers,
    Number(unlit),
    WRAPS.indexOf(sampler?.wrapU ?? 'repeat'),
    WRAPS.indexOf(sampler?.wrapV ?? 'repeat'),
    material.specularGlossiness ? 1 - material.glossiness : material.roughness,
    // Edges hide next to nothing, and no alpha reaches this cutoff.
    material.wireframe ? 2 : cutoff,
    Number(framed),
    Number(material.doubleSided),
  ];
}

/** What a ray needs to know of the materials that it may meet, with their textures in small. */
export class TracedMaterials implements Resource {
  readonly table: GPUBuffer;
  readonly thumbnails: GPUTextureView;
  readonly #thumbnailArray: RenderTexture;

  /** The `thumbnailPipeline` must be ready. */
  constructor(gpu: Gpu, content: Content, uses: readonly MaterialUse[]) {
    const bindings = new Map<Material, MaterialBinding>();
    for (const { placements } of content.draws) {
      for (const { material: record } of placements) bindings.set(record.material, record.binding);
    }
    const images: GPUTextureView[] = [];
    const layerOf = (binding: MaterialBinding | undefined, slot: string): number => {
      const use = binding?.structure.slots.find(({ name }) => name === slot);
      const view = use && binding!.images[use.binding].view;
      const room = images.length < gpu.device.limits.maxTextureArrayLayers;
      if (view && room && !images.includes(view)) images.push(view);
      return view ? images.indexOf(view) : -1;
    };
    const floats = new Float32Array(uses.length * RECORD_LENGTH);
    uses.forEach((use, row) => {
      const layers = SLOTS.map((slot) => layerOf(bindings.get(use.material), slot));
      floats.set(recordOf(use, layers), row * RECORD_LENGTH);
    });
    this.table = gpu.storageBuffer('traced materials', floats.byteLength);
    gpu.device.queue.writeBuffer(this.table, 0, floats);

    const layers = Math.max(images.length, 1);
    const fitting = Math.min(Math.floor(Math.sqrt(TEXELS / layers)), LARGEST_THUMBNAIL);
    const width = images.length > 0 ? fitting : 1;
    const shape = { format: FORMAT, width, height: width, layers } as const;
    this.#thumbnailArray = new RenderTexture(gpu, 'thumbnails', shape);
    this.thumbnails = this.#thumbnailArray.texture.createView({ dimension: '2d-array' });
    const pipeline = thumbnailPipeline(gpu);
    const encoder = gpu.device.createCommandEncoder();
    images.forEach((image, layer) =>
      drawFullscreen(encoder, this.#thumbnailArray.slice(0, layer), pipeline, [
        readerOf(gpu, image),
      ]),
    );
    gpu.device.queue.submit([encoder.finish()]);
  }

  get bytes(): number {
    return this.table.size + this.#thumbnailArray.bytes;
  }

  destroy(): void {
    this.table.destroy();
    this.#thumbnailArray.destroy();
  }
}
