import { constants } from '../../gpu/pipelines.js';
import { SLOT_NAMES, type SlotName, TEXTURE_SLOTS } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Texture } from '../../scene/texture.js';

const isLit = (color: readonly number[]): boolean => color.some((channel) => channel > 0);

/** Each is a constant in the shader, so that a material pays only for what it uses. */
const LIT_FEATURES = {
  SPECULAR: (m: Material): boolean =>
    m.ior !== 1.5 ||
    m.specular !== 1 ||
    m.specularColor.some((channel) => channel !== 1) ||
    Boolean(m.textures.specular ?? m.textures.specularColor),
  SPECULAR_GLOSSINESS: (m: Material): boolean => m.specularGlossiness,
  CLEARCOAT: (m: Material): boolean => m.clearcoat > 0,
  ANISOTROPY: (m: Material): boolean => m.anisotropy > 0,
  SHEEN: (m: Material): boolean => isLit(m.sheenColor),
  IRIDESCENCE: (m: Material): boolean => m.iridescence > 0,
  DIFFUSE_TRANSMISSION: (m: Material): boolean => m.diffuseTransmission > 0,
  TRANSMISSION: (m: Material): boolean => m.transmission > 0,
  DISPERSION: (m: Material): boolean => m.transmission > 0 && m.dispersion > 0,
  DETAIL: (m: Material): boolean => m.grain > 0 || m.relief > 0,
};

export type Feature = keyof typeof LIT_FEATURES;

const FEATURES = Object.keys(LIT_FEATURES) as Feature[];

/** The G-buffer has room for one of these at a time. */
const RIVAL_LAYERS: Feature[] = ['SHEEN', 'IRIDESCENCE', 'DIFFUSE_TRANSMISSION'];

/** These need the G-buffer's second target. */
export const LAYER_FEATURES: Feature[] = [
  'SPECULAR',
  'SPECULAR_GLOSSINESS',
  'CLEARCOAT',
  'ANISOTROPY',
  ...RIVAL_LAYERS,
];

/** Sixteen a stage, of which the forward pass takes five for light. */
const DEFERRED_TEXTURES = 16;
const FORWARD_TEXTURES = 11;

export interface SlotUse {
  name: SlotName;
  /** Slots that share an image, a sampler and a colour space share a binding. */
  binding: number;
  uvSet: number;
  transformed: boolean;
}

/** All about a material that shapes a pipeline. Equal structures are the same object. */
export interface MaterialStructure {
  features: Feature[];
  alphaMode: Material['alphaMode'];
  unlit: boolean;
  doubleSided: boolean;
  wireframe: boolean;
  forward: boolean;
  slots: SlotUse[];
  bindingCount: number;
  /** Slots that the device has no binding left for. */
  dropped: SlotName[];
}

const structures = new Map<string, MaterialStructure>();

function isTransformed({ offset, scale, rotation }: Texture): boolean {
  return rotation !== 0 || offset[0] !== 0 || offset[1] !== 0 || scale[0] !== 1 || scale[1] !== 1;
}

export interface StructureOptions {
  /** The material is drawn forward whatever it holds: on lines, say. */
  forward: boolean;
  isUsable(texture: Texture, slot: SlotName): boolean;
}

export function structureOf(material: Material, options: StructureOptions): MaterialStructure {
  const { alphaMode, unlit, wireframe, textures } = material;
  const features = unlit ? [] : FEATURES.filter((feature) => LIT_FEATURES[feature](material));
  const glass = features.includes('TRANSMISSION');
  const forward =
    options.forward ||
    wireframe ||
    glass ||
    alphaMode === 'blend' ||
    RIVAL_LAYERS.filter((layer) => features.includes(layer)).length > 1;

  const slots: SlotUse[] = [];
  const dropped: SlotName[] = [];
  const bound: SlotName[] = [];
  for (const name of SLOT_NAMES) {
    const texture = textures[name];
    if (!texture || (unlit && name !== 'baseColor') || !options.isUsable(texture, name)) continue;
    let binding = bound.findIndex(
      (other) =>
        textures[other]!.image === texture.image &&
        TEXTURE_SLOTS[other].srgb === TEXTURE_SLOTS[name].srgb &&
        JSON.stringify(textures[other]!.sampler) === JSON.stringify(texture.sampler),
    );
    if (binding < 0 && bound.length < (forward ? FORWARD_TEXTURES : DEFERRED_TEXTURES)) {
      binding = bound.push(name) - 1;
    }
    if (binding < 0) dropped.push(name);
    else slots.push({ name, binding, uvSet: texture.uvSet, transformed: isTransformed(texture) });
  }

  // A volume has only an outside, as KHR_materials_volume says.
  const doubleSided = material.doubleSided && !(glass && material.thickness > 0);
  const flags = { alphaMode, unlit, doubleSided, wireframe, forward };
  const structure = { features, ...flags, slots, bindingCount: bound.length, dropped };
  const key = JSON.stringify(structure);
  if (!structures.has(key)) structures.set(key, structure);
  return structures.get(key)!;
}

export function featureConstants(features: readonly Feature[]): string {
  return constants(Object.fromEntries(FEATURES.map((name) => [name, features.includes(name)])));
}
