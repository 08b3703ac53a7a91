import type { Vec3 } from '../../base/vectors.js';
import type { Material } from '../../scene/material.js';
import type { Texture } from '../../scene/texture.js';
import { plainMaterial } from '../polygons/plain-material.js';
import { MAX_UNIT_COLOR } from '../polygons/vertex-gatherer.js';
import { linearFromSrgb } from '../srgb.js';
import type { Name } from '../polygons/names.js';
import type { MapFiles } from './map-files.js';
import { normalsFromBump, packChannels } from '../repacked-images.js';
import { numbersOf, readTextureMap, type TextureMap } from './texture-map.js';

/** What the materials of one MTL file have in common. */
export interface Library {
  /** Its maps are relative to this. */
  folder: string;
  /** Blender writes linear colours, and its roughness r as an Ns of 1000 (1 - r)². */
  fromBlender: boolean;
}

export interface Definition {
  name: Name;
  library: Library;
  /** What follows each keyword. Keywords are in lower case. */
  statements: Map<string, string>;
}

export const NORMAL_MAPS = ['norm', 'map_norm', 'map_normal', 'normal', 'map_kn'];
/** Meant for heights, but most exporters put normal maps here. */
export const BUMP_MAPS = ['map_bump', 'bump'];
const WHITE: Vec3 = [1, 1, 1];

function clamp(value: number): number {
  return Math.min(Math.max(value, 0), 1);
}

/** Reads one material's statements. Of several keywords, the first that is there counts. */
class MtlReader {
  constructor(
    readonly definition: Definition,
    private readonly files: MapFiles,
  ) {}

  number(keyword: string): number | undefined {
    return this.#numbers(keyword)[0];
  }

  /** Levels above 1 are kept, for glowing materials. A Kd out of 255 gives the scale for all. */
  color(keyword: string): Vec3 | undefined {
    const full = this.#numbers('kd').some((level) => level > MAX_UNIT_COLOR) ? 255 : 1;
    const [red, green = red, blue = green] = this.#numbers(keyword).map((level) => level / full);
    if (red === undefined) return;
    const brightest = Math.max(red, green, blue, 1);
    const isLinear = this.definition.library.fromBlender && full === 1;
    return [red, green, blue]
      .map((level) => clamp(level / brightest))
      .map((level) => (isLinear ? level : linearFromSrgb(level)) * brightest) as Vec3;
  }

  /** For a map that changes nothing else. If it fails, the renderer leaves it out and says so. */
  map(...keywords: string[]): TextureMap | undefined {
    const { statements, library } = this.definition;
    const statement = keywords.map((keyword) => statements.get(keyword)).find(Boolean);
    if (!statement) return;
    return readTextureMap(statement, library.folder, (path) => this.files.imageAt(path));
  }

  /** For a map that stands in for a number or is packed with another. Nothing, if it has failed. */
  soundMap(keyword: string): TextureMap | undefined {
    const map = this.map(keyword);
    return map && this.files.confirm(map.texture.image) ? map : undefined;
  }

  #numbers(keyword: string): number[] {
    return numbersOf(this.definition.statements.get(keyword));
  }

  /** A map is multiplied by its colour, but exporters write black where they mean only the map. */
  tint(keyword: string, map: TextureMap | undefined): Vec3 | undefined {
    const color = this.color(keyword);
    return map && !color?.some(Boolean) ? WHITE : color;
  }
}

function readBaseColor(mtl: MtlReader, material: Material): void {
  const mask = mtl.soundMap('map_d');
  const color = mask ? mtl.soundMap('map_kd') : mtl.map('map_kd');
  // A Tr of 1 would hide the material. Those who write it mean Tr as d.
  const transparency = mtl.number('tr') ?? 0;
  const opacity = clamp(mtl.number('d') ?? (transparency < 1 ? 1 - transparency : 1));
  const [red, green, blue] = (mtl.tint('kd', color) ?? material.baseColor).map(clamp);
  material.baseColor = [red, green, blue, opacity];
  if (opacity < 1 || mask) material.alphaMode = 'blend';

  let texture = color?.texture;
  if (mask && mask.texture.image !== texture?.image) {
    const colors = [0, 1, 2].map((channel) => color && { ...color, channel });
    texture = packChannels([...colors, mask]);
  }
  if (texture) material.textures.baseColor = texture;
}

function roughnessFromShininess(mtl: MtlReader): number | undefined {
  const written = mtl.number('ns');
  if (written === undefined) return;
  const shininess = Math.max(written, 0);
  if (mtl.definition.library.fromBlender) return 1 - Math.sqrt(shininess / 1000);
  return (2 / (shininess + 2)) ** 0.25;
}

function readMetallicRoughness(mtl: MtlReader, material: Material): void {
  const packed = mtl.soundMap('map_orm');
  const roughness = packed ? undefined : mtl.soundMap('map_pr');
  const metallic = packed ? undefined : mtl.soundMap('map_pm');
  const fromShininess = roughnessFromShininess(mtl) ?? material.roughness;
  // Here a map takes the place of the number.
  material.roughness = packed || roughness ? 1 : clamp(mtl.number('pr') ?? fromShininess);
  material.metallic = packed || metallic ? 1 : clamp(mtl.number('pm') ?? 0);

  const { textures } = material;
  if (packed) textures.metallicRoughness = textures.occlusion = packed.texture;
  else if (
    roughness &&
    roughness.texture.image === metallic?.texture.image &&
    (roughness.channel ?? 1) === 1 &&
    (metallic.channel ?? 2) === 2
  ) {
    textures.metallicRoughness = roughness.texture;
  } else if (roughness || metallic) {
    textures.metallicRoughness = packChannels([undefined, roughness, metallic, undefined]);
  }
}

function readNormals(mtl: MtlReader, material: Material): void {
  const normals = mtl.map(...NORMAL_MAPS);
  const map = normals ?? mtl.map(...BUMP_MAPS);
  if (!map) return;
  material.textures.normal = normals ? map.texture : normalsFromBump(map.texture);
  material.normalScale = map.strength;
}

export function materialOf(name: string, definition: Definition, files: MapFiles): Material {
  const mtl = new MtlReader(definition, files);
  const material = plainMaterial({ name });
  readBaseColor(mtl, material);
  readMetallicRoughness(mtl, material);
  readNormals(mtl, material);

  const emissive = mtl.soundMap('map_ke');
  const sheen = mtl.soundMap('map_ps');
  const clearcoat = mtl.soundMap('map_pc');
  const clearcoatRoughness = mtl.soundMap('map_pcr');
  const glow = mtl.tint('ke', emissive) ?? material.emissive;
  material.emissiveStrength = Math.max(...glow, 1);
  material.emissive = glow.map((level) => level / material.emissiveStrength) as Vec3;
  material.sheenColor = sheen ? [...WHITE] : (Array(3).fill(clamp(mtl.number('ps') ?? 0)) as Vec3);
  if (material.sheenColor[0] > 0) material.sheenRoughness = material.roughness;
  material.clearcoat = clearcoat ? 1 : clamp(mtl.number('pc') ?? 0);
  material.clearcoatRoughness = clearcoatRoughness ? 1 : clamp(mtl.number('pcr') ?? 0);
  material.anisotropy = clamp(mtl.number('aniso') ?? 0);
  material.anisotropyRotation = ((mtl.number('anisor') ?? 0) % 1) * 2 * Math.PI;
  // An index of 1 is what exporters write when they have none, and would take away all reflection.
  const ior = mtl.number('ni') ?? 1;
  if (ior > 1) material.ior = ior;

  const maps = {
    emissive,
    sheenColor: sheen,
    clearcoat,
    clearcoatRoughness,
    occlusion: mtl.map('map_ao'),
  };
  for (const [slot, map] of Object.entries(maps)) {
    if (map) (material.textures as Record<string, Texture>)[slot] = map.texture;
  }
  return material;
}
