// From UsdPreviewSurface to our materials. An input may read any channel of any image, while a slot
// reads fixed ones, so an image is used as it is where it can be, and else repacked.
import { entryOf } from '../../../base/maps.js';
import type { Vec3, Vec4 } from '../../../base/vectors.js';
import { srgbFromLinear } from '../../../geometry/quantization.js';
import { TEXTURE_SLOTS, type SlotName } from '../../../scene/material-table.js';
import { createMaterial, type Material } from '../../../scene/material.js';
import { createTexture, type TextureImage } from '../../../scene/texture.js';
import { packChannels } from '../../repacked-images.js';
import { linearFromSrgb } from '../../srgb.js';
import type { MapInput, Surface, SurfaceInput } from './surface.js';

const ALPHA = 3;

/** What one channel of a slot is to hold: `texel * scale + bias`, or without a map, `bias`. */
interface Channel {
  map?: MapInput;
  from: number;
  scale: number;
  bias: number;
}

const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);
const near = (a: number, b: number): boolean => Math.abs(a - b) < 1e-3;

/** `channel * scale + bias`. */
function remapped(channel: Channel, scale: number, bias: number): Channel {
  return { ...channel, scale: channel.scale * scale, bias: channel.bias * scale + bias };
}

/** The byte that a slot needs for each byte of an image. */
function levelsOf({ scale, bias }: Channel, fromSrgb: boolean, toSrgb: boolean): Uint8Array {
  return new Uint8Array(256).map((_, byte) => {
    const level = clamp((fromSrgb ? linearFromSrgb(byte / 255) : byte / 255) * scale + bias);
    return Math.round((toSrgb ? srgbFromLinear(level) : level) * 255);
  });
}

export class MaterialMaker {
  readonly #levels = new Map<string, Uint8Array>();

  /** `imageOf` gives nothing for an image that is known to be missing. */
  constructor(private readonly imageOf: (file: string) => TextureImage | undefined) {}

  materialOf({ name, doubleSided, hasVertexOpacity, inputs }: Surface): Material {
    const material = createMaterial({ name, doubleSided, ior: Math.max(inputs.ior.value[0], 1) });
    const [opacity] = this.#channelsOf(inputs.opacity);
    const [threshold] = inputs.opacityThreshold.value;
    if (opacity.map || opacity.bias < 1 || hasVertexOpacity) {
      material.alphaMode = threshold > 0 ? 'mask' : 'blend';
      if (threshold > 0) material.alphaCutoff = threshold;
    }
    const color = this.#channelsOf(inputs.diffuseColor);
    const alpha = material.alphaMode === 'opaque' ? undefined : opacity;
    material.baseColor = this.#fill(material, 'baseColor', [...color, alpha]) as Vec4;

    const [roughness] = this.#channelsOf(inputs.roughness);
    if (inputs.useSpecularWorkflow.value[0]) {
      const channels = [...this.#channelsOf(inputs.specularColor), remapped(roughness, -1, 1)];
      const factors = this.#fill(material, 'specularGlossiness', channels);
      material.specularGlossiness = true;
      material.glossiness = factors.pop()!;
      material.specularColor = factors as Vec3;
    } else {
      const channels = [undefined, roughness, ...this.#channelsOf(inputs.metallic)];
      [, material.roughness, material.metallic] = this.#fill(
        material,
        'metallicRoughness',
        channels,
      );
    }
    [material.clearcoat] = this.#fill(material, 'clearcoat', this.#channelsOf(inputs.clearcoat));
    this.#addEmission(material, this.#channelsOf(inputs.emissiveColor));
    this.#addNormals(material, this.#channelsOf(inputs.normal));
    this.#addOcclusion(material, this.#channelsOf(inputs.occlusion)[0]);
    if (material.clearcoat > 0) {
      const channels = [undefined, ...this.#channelsOf(inputs.clearcoatRoughness)];
      [, material.clearcoatRoughness] = this.#fill(material, 'clearcoatRoughness', channels);
      // The coat follows the same normals as the base.
      const { normal } = material.textures;
      if (normal) material.textures.clearcoatNormal = normal;
      material.clearcoatNormalScale = material.normalScale;
    }
    return material;
  }

  #channelsOf({ value, map }: SurfaceInput): Channel[] {
    if (!map || !this.imageOf(map.file)) return value.map((bias) => ({ from: 0, scale: 0, bias }));
    return map.channels.map((from) => ({
      map,
      from,
      scale: map.scale[from],
      bias: map.bias[from],
    }));
  }

  #addEmission(material: Material, channels: Channel[]): void {
    const strength = Math.max(1, ...channels.map(({ scale, bias }) => Math.max(scale, 0) + bias));
    const dimmed = channels.map((channel) => remapped(channel, 1 / strength, 0));
    material.emissive = this.#fill(material, 'emissive', dimmed) as Vec3;
    material.emissiveStrength = strength;
  }

  #addNormals(material: Material, channels: Channel[]): void {
    const [{ map, scale }] = channels;
    if (!map) return;
    // Older files leave out the scale and bias that take a texel to a direction.
    const isBare = channels.every((channel) => channel.scale === 1 && channel.bias === 0);
    const strength = (!isBare && Math.abs(scale) / 2) || 1;
    const texels = channels.map((channel, axis) => ({
      ...(isBare ? channel : remapped(channel, axis < 2 ? 0.5 / strength : 0.5, 0.5)),
      map: { ...map, isSrgb: false },
    }));
    material.normalScale = scale === 0 ? 0 : strength;
    this.#place(material, 'normal', texels);
  }

  #addOcclusion(material: Material, channel: Channel): void {
    if (!channel.map) return;
    const isStrength =
      channel.scale === clamp(channel.scale) && near(channel.scale + channel.bias, 1);
    if (isStrength) material.occlusionStrength = channel.scale;
    this.#place(material, 'occlusion', [isStrength ? { ...channel, scale: 1, bias: 0 } : channel]);
  }

  /** Gives a slot its texture, and returns the factor by which to multiply each channel. */
  #fill(material: Material, slot: SlotName, channels: (Channel | undefined)[]): number[] {
    const factors: number[] = [];
    const texels = channels.map((channel) => {
      const isFactor = channel?.map && channel.bias === 0 && channel.scale === clamp(channel.scale);
      factors.push(isFactor ? channel.scale : channel && !channel.map ? clamp(channel.bias) : 1);
      return isFactor ? { ...channel, scale: 1 } : channel;
    });
    this.#place(material, slot, texels);
    return factors;
  }

  /** A channel without a map must be white. One that is undefined is not read. */
  #place(material: Material, slot: SlotName, channels: (Channel | undefined)[]): void {
    const first = channels.find((channel) => channel?.map)?.map;
    if (!first) return;
    const maps = [0, 1, 2, 3].map((to) => {
      const channel = channels[to];
      if (!channel?.map) return undefined;
      const { map, from, scale, bias } = channel;
      const { srgb } = TEXTURE_SLOTS[slot];
      const toSrgb = srgb && to !== ALPHA;
      const fromSrgb = from !== ALPHA && (map.isSrgb ?? toSrgb);
      const isPlain = fromSrgb === toSrgb && near(scale, 1) && near(bias, 0);
      const key = [scale, bias, fromSrgb, toSrgb].join();
      const levels = isPlain
        ? undefined
        : entryOf(this.#levels, key, () => levelsOf(channel, fromSrgb, toSrgb));
      const texture = createTexture(this.imageOf(map.file)!, map.placement);
      return { texture, channel: from, levels };
    });
    const { texture } = maps.find(Boolean)!;
    const fits = channels.every((channel, to) => {
      const map = maps[to];
      if (map) return map.texture.image === texture.image && map.channel === to && !map.levels;
      // A factor of zero hides whatever the image has there, and a JPEG's alpha is white.
      return !channel || channel.bias <= 0 || (to === ALPHA && /\.jpe?g$/i.test(first.file));
    });
    material.textures[slot] = fits ? texture : packChannels(maps);
  }
}
