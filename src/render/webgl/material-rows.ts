// What each row of the material table is to three. A new row there does not compile without one here.
import type { MeshPhysicalMaterial } from 'three';
import type { PropertyName, SlotName } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';

type Keys<Value> = {
  [Key in keyof MeshPhysicalMaterial]: MeshPhysicalMaterial[Key] extends Value ? Key : never;
}[keyof MeshPhysicalMaterial];

export type MapName = Extract<keyof MeshPhysicalMaterial, 'map' | `${string}Map`>;

/** three's name for the value, how to set it, or null if three has no such thing. */
type PropertyRow =
  | NonNullable<Keys<number | { isColor: true }>>
  | ((to: MeshPhysicalMaterial, from: Material) => void)
  | null;

/** So high that a dielectric's F0 is its specular colour. glTF writes it as 0. */
const INFINITE_IOR = 1000;

/** Later rows may overwrite earlier ones. */
export const PROPERTY_ROWS: Record<PropertyName, PropertyRow> = {
  baseColor: 'color',
  emissive: 'emissive',
  specularColor: 'specularColor',
  sheenColor: (to, { sheenColor }) => {
    to.sheenColor.fromArray(sheenColor);
    to.sheen = Number(Math.max(...sheenColor) > 0);
  },
  attenuationColor: (to, { attenuationColor }) =>
    to.attenuationColor.fromArray(attenuationColor.map((channel) => Math.max(channel, 1e-9))),
  metallic: 'metalness',
  roughness: 'roughness',
  emissiveStrength: 'emissiveIntensity',
  normalScale: (to, { normalScale }) => to.normalScale.setScalar(normalScale),
  occlusionStrength: 'aoMapIntensity',
  alphaCutoff: (to, { alphaMode, alphaCutoff }) =>
    (to.alphaTest = alphaMode === 'mask' ? alphaCutoff : 0),
  ior: (to, { ior }) => (to.ior = ior < 1 ? INFINITE_IOR : ior),
  specular: 'specularIntensity',
  glossiness: (to, { specularGlossiness, glossiness }) => {
    // The shader reads the roughness as glossiness then.
    if (specularGlossiness)
      to.setValues({ roughness: glossiness, metalness: 0, ior: INFINITE_IOR });
  },
  clearcoat: 'clearcoat',
  clearcoatRoughness: 'clearcoatRoughness',
  clearcoatNormalScale: (to, from) => to.clearcoatNormalScale.setScalar(from.clearcoatNormalScale),
  sheenRoughness: 'sheenRoughness',
  anisotropy: 'anisotropy',
  anisotropyRotation: 'anisotropyRotation',
  iridescence: 'iridescence',
  iridescenceIor: 'iridescenceIOR',
  iridescenceThicknessMin: (to, from) =>
    (to.iridescenceThicknessRange[0] = from.iridescenceThicknessMin),
  iridescenceThicknessMax: (to, from) =>
    (to.iridescenceThicknessRange[1] = from.iridescenceThicknessMax),
  transmission: 'transmission',
  thickness: 'thickness',
  attenuationDistance: 'attenuationDistance',
  dispersion: 'dispersion',
  diffuseTransmission: null,
  diffuseTransmissionColor: null,
  grain: null,
  grainScale: null,
  relief: null,
  reliefScale: null,
};

/** The maps that each slot fills. */
export const SLOT_ROWS: Record<SlotName, MapName[]> = {
  baseColor: ['map'],
  normal: ['normalMap'],
  metallicRoughness: ['roughnessMap', 'metalnessMap'],
  specularGlossiness: ['specularColorMap'],
  emissive: ['emissiveMap'],
  transmission: ['transmissionMap'],
  occlusion: ['aoMap'],
  clearcoat: ['clearcoatMap'],
  sheenColor: ['sheenColorMap'],
  specularColor: ['specularColorMap'],
  anisotropy: ['anisotropyMap'],
  iridescence: ['iridescenceMap'],
  diffuseTransmission: [],
  diffuseTransmissionColor: [],
  thickness: ['thicknessMap'],
  specular: ['specularIntensityMap'],
  clearcoatNormal: ['clearcoatNormalMap'],
  iridescenceThickness: ['iridescenceThicknessMap'],
  clearcoatRoughness: ['clearcoatRoughnessMap'],
  sheenRoughness: ['sheenRoughnessMap'],
};

/** What a material may ask for that this backend leaves out, by the property that turns it on. */
export const LEFT_OUT: [PropertyName, string][] = [
  ['diffuseTransmission', 'diffuse transmission'],
  ['grain', 'grain'],
  ['relief', 'relief'],
];
