import { entryOf } from '../../../base/maps.js';
import type { SlotName } from '../../../scene/material-table.js';
import type { Material } from '../../../scene/material.js';
import { createTexture, type TextureImage } from '../../../scene/texture.js';
import { sharedImage } from '../../content/shared-images.js';
import type { Stage } from '../../stage.js';
import type { SURFACE_ATTRIBUTES } from '../attribute-tables.js';
import type { Given } from './driver.js';
import { assignEach, type Assign } from './overrides.js';

type Surface = Given<typeof SURFACE_ATTRIBUTES>;

/** Attributes that are a material's properties of the same name. */
const DIRECT = [
  'metallic',
  'roughness',
  'emissiveStrength',
  'alphaCutoff',
  'transmission',
  'thickness',
  'ior',
  'clearcoat',
  'grain',
  'grainScale',
  'relief',
  'reliefScale',
  'unlit',
  'wireframe',
  'doubleSided',
] as const;

const MAPS = [
  ['map', 'baseColor'],
  ['normalMap', 'normal'],
  ['ormMap', 'metallicRoughness'],
  ['ormMap', 'occlusion'],
  ['emissiveMap', 'emissive'],
] as const;

/** At glTF's default of 0, sheen is too narrow to see. */
const SHEEN_ROUGHNESS = 0.5;

/** Each element's images, kept so that changing another attribute does not fetch them again. */
const heldImages = new WeakMap<Surface, Map<string, TextureImage>>();

/** The URL in a map attribute, unless that is empty or `none`. */
export function mapUrl(text: string | undefined): string | undefined {
  const url = text?.trim();
  return url && url.toLowerCase() !== 'none' ? url : undefined;
}

function writeAlpha(given: Surface, assign: Assign): void {
  const alpha = (given.color?.[3] ?? 1) * (given.opacity ?? 1);
  const hasOpacity = given.opacity !== undefined;
  if (hasOpacity || alpha < 1) assign(['baseColor', 3], alpha);
  if (given.alphaCutoff !== undefined) assign(['alphaMode'], 'mask');
  else if (alpha < 1 || (hasOpacity && mapUrl(given.map))) assign(['alphaMode'], 'blend');
}

/** A map that is set again is asked for again, which fetches one that has failed. */
export function forgetMaps(given: Surface, changed: Set<string>): void {
  for (const attribute of changed) heldImages.get(given)?.delete(attribute);
}

function imageOf(
  given: Surface,
  attribute: (typeof MAPS)[number][0],
  stage: Stage,
): TextureImage | undefined {
  const url = mapUrl(given[attribute]);
  if (!url) return void heldImages.get(given)?.delete(attribute);
  const held = entryOf(heldImages, given, () => new Map<string, TextureImage>());
  return held.set(attribute, sharedImage(stage, url, held.get(attribute))).get(attribute);
}

function writeMaps(given: Surface, material: Material, assign: Assign, stage: Stage): void {
  for (const [attribute, slot] of MAPS) {
    const image = imageOf(given, attribute, stage);
    if (!given[attribute]?.trim()) continue;
    // A new image takes over the old one's sampler, UV set and transform.
    const { offset = [0, 0], scale = [1, 1], ...layout } = material.textures[slot] ?? {};
    assign(
      ['textures', slot],
      image
        ? createTexture(image, { ...layout, image, offset: [...offset], scale: [...scale] })
        : undefined,
    );
  }
  // A map on another UV set is baked for that layout, as occlusion often is.
  const uvSet = material.textures.baseColor?.uvSet ?? 0;
  for (const slot of Object.keys(material.textures) as SlotName[]) {
    if (material.textures[slot]?.uvSet !== uvSet) continue;
    assignEach(assign, ['textures', slot, 'scale'], given.uvScale);
    assignEach(assign, ['textures', slot, 'offset'], given.uvOffset);
    if (given.uvRotation !== undefined) assign(['textures', slot, 'rotation'], given.uvRotation);
  }
}

/** Says what the given material attributes change in `material`. */
export function writeSurface(
  given: Surface,
  material: Material,
  assign: Assign,
  stage: Stage,
): void {
  for (const name of DIRECT) if (given[name] !== undefined) assign([name], given[name]);
  if (given.roughness !== undefined) assign(['glossiness'], 1 - given.roughness);
  assignEach(assign, ['baseColor'], given.color?.slice(0, 3));
  writeAlpha(given, assign);

  // An emissive map would show nothing on black.
  const needsWhite = mapUrl(given.emissiveMap) && !material.emissive.some(Boolean);
  assignEach(assign, ['emissive'], given.emissive?.slice(0, 3) ?? (needsWhite ? [1, 1, 1] : []));
  assignEach(assign, ['sheenColor'], given.sheen?.slice(0, 3));
  if (given.sheen && material.sheenRoughness === 0) assign(['sheenRoughness'], SHEEN_ROUGHNESS);
  writeMaps(given, material, assign, stage);
}
