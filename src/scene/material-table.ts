import type { Vec3, Vec4 } from '../base/vectors.js';

// These two tables drive defaults, glTF parsing, animation pointers, colour spaces and GPU packing.
// `gltf` is the path from a glTF material to the value.

const core = (field: string): string => `pbrMetallicRoughness/${field}`;
const khr = (extension: string, field: string): string =>
  `extensions/KHR_materials_${extension}/${field}`;

interface Property<Value> {
  initial: Value;
  gltf?: string;
}

const scalar = (initial: number, gltf?: string): Property<number> => ({ initial, gltf });
const rgb = (level: number, gltf: string): Property<Vec3> => ({
  initial: [level, level, level],
  gltf,
});

/** Numeric properties, with glTF's defaults. Colours are linear. */
export const MATERIAL_PROPERTIES = {
  baseColor: { initial: [1, 1, 1, 1], gltf: core('baseColorFactor') } as Property<Vec4>,
  emissive: rgb(0, 'emissiveFactor'),
  specularColor: rgb(1, khr('specular', 'specularColorFactor')),
  sheenColor: rgb(0, khr('sheen', 'sheenColorFactor')),
  attenuationColor: rgb(1, khr('volume', 'attenuationColor')),
  diffuseTransmissionColor: rgb(1, khr('diffuse_transmission', 'diffuseTransmissionColorFactor')),
  metallic: scalar(1, core('metallicFactor')),
  roughness: scalar(1, core('roughnessFactor')),
  emissiveStrength: scalar(1, khr('emissive_strength', 'emissiveStrength')),
  normalScale: scalar(1, 'normalTexture/scale'),
  occlusionStrength: scalar(1, 'occlusionTexture/strength'),
  alphaCutoff: scalar(0.5, 'alphaCutoff'),
  ior: scalar(1.5, khr('ior', 'ior')),
  specular: scalar(1, khr('specular', 'specularFactor')),
  glossiness: scalar(1, khr('pbrSpecularGlossiness', 'glossinessFactor')),
  clearcoat: scalar(0, khr('clearcoat', 'clearcoatFactor')),
  clearcoatRoughness: scalar(0, khr('clearcoat', 'clearcoatRoughnessFactor')),
  clearcoatNormalScale: scalar(1, khr('clearcoat', 'clearcoatNormalTexture/scale')),
  sheenRoughness: scalar(0, khr('sheen', 'sheenRoughnessFactor')),
  anisotropy: scalar(0, khr('anisotropy', 'anisotropyStrength')),
  anisotropyRotation: scalar(0, khr('anisotropy', 'anisotropyRotation')),
  iridescence: scalar(0, khr('iridescence', 'iridescenceFactor')),
  iridescenceIor: scalar(1.3, khr('iridescence', 'iridescenceIor')),
  iridescenceThicknessMin: scalar(100, khr('iridescence', 'iridescenceThicknessMinimum')),
  iridescenceThicknessMax: scalar(400, khr('iridescence', 'iridescenceThicknessMaximum')),
  transmission: scalar(0, khr('transmission', 'transmissionFactor')),
  thickness: scalar(0, khr('volume', 'thicknessFactor')),
  attenuationDistance: scalar(Infinity, khr('volume', 'attenuationDistance')),
  dispersion: scalar(0, khr('dispersion', 'dispersion')),
  diffuseTransmission: scalar(0, khr('diffuse_transmission', 'diffuseTransmissionFactor')),
  /** How strongly procedural noise mottles the brightness, from 0 to 1. */
  grain: scalar(0),
  /** The width of one speck of grain, in the mesh's units. */
  grainScale: scalar(0.02),
  /** How far procedural noise tilts the normal, from 0 to 1. */
  relief: scalar(0),
  /** The width of one bump of relief, in the mesh's units. */
  reliefScale: scalar(0.05),
};

interface Slot {
  gltf: string;
  srgb: boolean;
}

const color = (gltf: string): Slot => ({ gltf, srgb: true });
const data = (gltf: string): Slot => ({ gltf, srgb: false });

/** Texture slots, most important first: a device that cannot bind them all drops the last. */
export const TEXTURE_SLOTS = {
  baseColor: color(core('baseColorTexture')),
  normal: data('normalTexture'),
  metallicRoughness: data(core('metallicRoughnessTexture')),
  specularGlossiness: color(khr('pbrSpecularGlossiness', 'specularGlossinessTexture')),
  emissive: color('emissiveTexture'),
  transmission: data(khr('transmission', 'transmissionTexture')),
  occlusion: data('occlusionTexture'),
  clearcoat: data(khr('clearcoat', 'clearcoatTexture')),
  sheenColor: color(khr('sheen', 'sheenColorTexture')),
  specularColor: color(khr('specular', 'specularColorTexture')),
  anisotropy: data(khr('anisotropy', 'anisotropyTexture')),
  iridescence: data(khr('iridescence', 'iridescenceTexture')),
  diffuseTransmission: data(khr('diffuse_transmission', 'diffuseTransmissionTexture')),
  diffuseTransmissionColor: color(khr('diffuse_transmission', 'diffuseTransmissionColorTexture')),
  thickness: data(khr('volume', 'thicknessTexture')),
  specular: data(khr('specular', 'specularTexture')),
  clearcoatNormal: data(khr('clearcoat', 'clearcoatNormalTexture')),
  iridescenceThickness: data(khr('iridescence', 'iridescenceThicknessTexture')),
  clearcoatRoughness: data(khr('clearcoat', 'clearcoatRoughnessTexture')),
  sheenRoughness: data(khr('sheen', 'sheenRoughnessTexture')),
};

export type PropertyName = keyof typeof MATERIAL_PROPERTIES;
export type SlotName = keyof typeof TEXTURE_SLOTS;

export const PROPERTY_NAMES = Object.keys(MATERIAL_PROPERTIES) as PropertyName[];
export const SLOT_NAMES = Object.keys(TEXTURE_SLOTS) as SlotName[];
