import thumbnailShader from '../../../shaders/tracing/thumbnail.wgsl';
import { drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/resource-scope.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import { RenderTexture } from '../../gpu/render-texture.js';
import type { SlotName } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Texture } from '../../scene/texture.js';
import type { GpuScene } from '../gpu-scene/gpu-scene.js';
import type { MaterialBinding } from '../gpu-scene/materials.js';

const FORMAT = 'rgba8unorm-srgb';
/** As `TracedMaterial` in shaders/tracing/hit.wgsl. */
const RECORD_LENGTH = 52;
/** The maps that rays read, in the record's order, and which materials each makes a difference to. */
const SLOTS: [SlotName, (material: Material) => boolean][] = [
  ['baseColor', () => true],
  ['emissive', () => true],
  ['metallicRoughness', () => true],
  ['transmission', ({ transmission }) => transmission > 0],
  ['thickness', isVolume],
  ['diffuseTransmission', ({ diffuseTransmission }) => diffuseTransmission > 0],
  ['diffuseTransmissionColor', ({ diffuseTransmission }) => diffuseTransmission > 0],
];
const NO_MAP = [-1, 0, 0, 0];
const WRAPS: GPUAddressMode[] = ['repeat', 'clamp-to-edge', 'mirror-repeat'];
/** All thumbnails share this many texels. */
const TEXELS = 2 ** 19;
const LARGEST_THUMBNAIL = 256;

/** A material, as framed or unframed content uses it. */
export interface MaterialUse {
  material: Material;
  framed: boolean;
}

/** All that turns a mesh's UVs into a texture's. */
export type UvMapping = Pick<Texture, 'uvSet' | 'offset' | 'scale' | 'rotation'> & {
  clamped: boolean[];
};

export function isVolume({ transmission, thickness }: Material): boolean {
  return transmission > 0 && thickness > 0;
}

function mappingOf({ uvSet, offset, scale, rotation, sampler }: Texture): UvMapping {
  const clamped = [sampler.wrapU, sampler.wrapV].map((wrap) => wrap === 'clamp-to-edge');
  return { uvSet, offset, scale, rotation, clamped };
}

/** One entry for each of `SLOTS`. */
function tracedTexturesOf(material: Material): (Texture | undefined)[] {
  return SLOTS.map(([slot, matters]) => (matters(material) ? material.textures[slot] : undefined));
}

/** The distinct mappings of the maps that rays read. A triangle has coordinates for each. */
export function mappingsOf(material: Material): UvMapping[] {
  const all = tracedTexturesOf(material).flatMap((texture) => (texture ? mappingOf(texture) : []));
  return [...new Map(all.map((mapping) => [JSON.stringify(mapping), mapping])).values()];
}

export function thumbnailPipeline(gpu: Gpu): Pipeline {
  return gpu.pipelines.render({
    shader: thumbnailShader,
    fragment: 'drawThumbnail',
    targets: [{ format: FORMAT }],
    layouts: [gpu.layout(['texture', 'sampler'])],
  });
}

/** A `TracedMap` for each of `SLOTS`. */
function mapsOf(material: Material, layerOf: (slot: SlotName) => number): number[] {
  const mappings = mappingsOf(material).map((mapping) => JSON.stringify(mapping));
  return tracedTexturesOf(material).flatMap((texture, i) =>
    texture
      ? [
          layerOf(SLOTS[i][0]),
          mappings.indexOf(JSON.stringify(mappingOf(texture))),
          WRAPS.indexOf(texture.sampler.wrapU),
          WRAPS.indexOf(texture.sampler.wrapV),
        ]
      : NO_MAP,
  );
}

function factorsOf({ material, framed }: MaterialUse): number[] {
  const { baseColor, alphaMode, unlit } = material;
  const cutoff = { opaque: 0, mask: material.alphaCutoff, blend: -1 }[alphaMode];
  return [
    ...baseColor,
    ...material.emissive.map((channel) => channel * material.emissiveStrength),
    material.specularGlossiness ? 0 : material.metallic,
    ...material.attenuationColor,
    unlit ? 0 : material.transmission,
    ...material.diffuseTransmissionColor,
    unlit ? 0 : material.diffuseTransmission,
    // Shaders need not honour infinity.
    isVolume(material) ? Math.min(material.thickness / material.attenuationDistance, 1e20) : -1,
    material.specularGlossiness ? 1 - material.glossiness : material.roughness,
    // Edges hide next to nothing, and no alpha reaches this cutoff.
    material.wireframe ? 2 : cutoff,
    Number(unlit),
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
  constructor(gpu: Gpu, gpuScene: GpuScene, uses: readonly MaterialUse[]) {
    const bindings = new Map<Material, MaterialBinding>();
    for (const { placements } of gpuScene.draws) {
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
      const maps = mapsOf(use.material, (slot) => layerOf(bindings.get(use.material), slot));
      floats.set([...maps, ...factorsOf(use)], row * RECORD_LENGTH);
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
