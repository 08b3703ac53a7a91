// From our materials to the inputs of UsdPreviewSurface. What that lacks is imitated where it can be.
import type { PropertyName, SlotName } from '../../../scene/material-table.js';
import { createMaterial, type Material } from '../../../scene/material.js';

/** An input of UsdPreviewSurface: `scale` times a channel of a map, or times white, plus `bias`. */
export interface Input {
  name: string;
  type: string;
  scale: number[];
  bias?: number[];
  slot?: SlotName;
  channel?: 'rgb' | 'r' | 'g' | 'b' | 'a';
}

/** The inputs that are a property times the map of the same name, or another's channel. */
const SCALARS: [PropertyName, SlotName, Input['channel']][] = [
  ['metallic', 'metallicRoughness', 'b'],
  ['roughness', 'metallicRoughness', 'g'],
  ['clearcoat', 'clearcoat', 'r'],
  ['clearcoatRoughness', 'clearcoatRoughness', 'g'],
];
/** Glass becomes see-through, but Quick Look fades its highlights too, so some of it must stay. */
const GLASS_OPACITY = 0.25;
/** Averaged over all views, the Charlie lobe reflects about this much for each unit of roughness. */
const SHEEN_ALBEDO = 0.3;

const scalar = (
  name: string,
  value: number,
  slot?: SlotName,
  channel?: Input['channel'],
): Input => ({
  name,
  type: 'float',
  scale: [value],
  slot,
  channel,
});

const color = (name: string, value: number[], slot?: SlotName): Input => ({
  name,
  type: 'color3f',
  scale: value.slice(0, 3),
  slot,
  channel: 'rgb',
});

/** A black surface that reflects nothing and glows in the base colour. */
export function asGlowing({ alphaMode, alphaCutoff, baseColor, textures }: Material): Material {
  return createMaterial({
    alphaMode,
    alphaCutoff,
    baseColor: [0, 0, 0, baseColor[3]],
    emissive: [baseColor[0], baseColor[1], baseColor[2]],
    metallic: 0,
    ior: 1,
    textures: { baseColor: textures.baseColor, emissive: textures.baseColor },
  });
}

/** The base colour, after the way through a volume. */
function tintOf(material: Material): number[] {
  const { baseColor, transmission, thickness, attenuationColor, attenuationDistance } = material;
  const depth = thickness / (attenuationDistance || Infinity);
  return attenuationColor.map(
    (level, at) => baseColor[at] * (1 - transmission * (1 - level ** depth)),
  );
}

/** A velvet has most of its colour from its sheen, so that is spread evenly over the surface. */
function diffuseInput(material: Material): Input {
  const { sheenColor, sheenRoughness, textures } = material;
  // The mean of a map is not known.
  const albedo = textures.sheenColor ? 0 : SHEEN_ALBEDO * sheenRoughness;
  const bias = sheenColor.map((level) => level * albedo);
  const under = tintOf(material).map((level) => level * (1 - Math.max(...bias)));
  return { ...color('diffuseColor', under, 'baseColor'), bias };
}

function opacityInputs(material: Material): Input[] {
  const { alphaMode, alphaCutoff, baseColor, textures } = material;
  const masked = alphaMode === 'mask' && alphaCutoff > 0;
  if (masked) {
    return [
      scalar('opacity', baseColor[3], 'baseColor', 'a'),
      scalar('opacityThreshold', alphaCutoff),
    ];
  }
  // Metal lets nothing through. Where a map says which parts are metal, the rest is what counts.
  const metallic = textures.metallicRoughness ? 0 : material.metallic;
  const lightness = tintOf(material).reduce((sum, level) => sum + level) / 3;
  const clear = material.transmission * (1 - metallic) * lightness * (1 - GLASS_OPACITY);
  if (alphaMode === 'blend')
    return [scalar('opacity', baseColor[3] * (1 - clear), 'baseColor', 'a')];
  return clear > 0 ? [{ ...scalar('opacity', -clear, 'transmission', 'r'), bias: [1] }] : [];
}

export function inputsOf(material: Material): Input[] {
  const { textures, specularGlossiness, occlusionStrength, normalScale } = material;
  const emissive = material.emissive.map((level) => level * material.emissiveStrength);
  const inputs = [
    diffuseInput(material),
    color('emissiveColor', emissive, 'emissive'),
    ...opacityInputs(material),
    scalar('ior', Math.max(material.ior, 1)),
    ...SCALARS.filter(([, slot]) =>
      slot === 'metallicRoughness' ? !specularGlossiness : material.clearcoat > 0,
    ).map(([name, slot, channel]) => scalar(name, material[name] as number, slot, channel)),
  ];
  if (specularGlossiness) {
    inputs.push(
      { name: 'useSpecularWorkflow', type: 'int', scale: [1] },
      color('specularColor', material.specularColor, 'specularGlossiness'),
      { ...scalar('roughness', -material.glossiness, 'specularGlossiness', 'a'), bias: [1] },
    );
  }
  if (textures.occlusion) {
    const input = scalar('occlusion', occlusionStrength, 'occlusion', 'r');
    inputs.push({ ...input, bias: [1 - occlusionStrength] });
  }
  if (textures.normal) {
    const input = color('normal', [2 * normalScale, 2 * normalScale, 2], 'normal');
    inputs.push({ ...input, type: 'normal3f', bias: [-normalScale, -normalScale, -1] });
  }
  return inputs;
}
