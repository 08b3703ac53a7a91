import { SLOT_NAMES, TEXTURE_SLOTS, type SlotName } from '../../scene/material-table.js';
import { updateMaterial, type Material } from '../../scene/material.js';
import type { Model } from '../../scene/model.js';
import { createTexture, type Texture } from '../../scene/texture.js';
import type { Stage } from '../stage.js';
import { warnOfArgument } from './arguments.js';
import { TextureBinding } from './texture-binding.js';
import { bindingOf, describeTexture, type ModelTexture } from './textures.js';

/** One material of one model, and the stage that shows it. */
export interface MaterialContext {
  stage: Stage;
  model: Model;
  material: Material;
}

interface GltfTextures {
  materials?: object[];
  textures?: { name?: string; source?: number; extensions?: Record<string, { source?: number }> }[];
  images?: { name?: string; uri?: string; bufferView?: number }[];
}

const apiTextures = new WeakMap<Texture, ModelTexture>();

/** The texture and image that the file names for a slot, if the slot still shows them. */
function gltfEntriesOf(
  { model, material }: MaterialContext,
  slot: SlotName,
): {
  texture?: NonNullable<GltfTextures['textures']>[number];
  image?: NonNullable<GltfTextures['images']>[number];
} {
  const { data } = model;
  const index = model.materials.indexOf(material);
  if (data.materials[index]?.textures[slot]?.image !== material.textures[slot]!.image) return {};
  const json = (data.gltfJson ?? {}) as GltfTextures;
  let value: unknown = json.materials?.[index];
  for (const key of `${TEXTURE_SLOTS[slot].gltf}/index`.split('/')) value = Object(value)[key];
  const texture = json.textures?.[value as number];
  const source = [...Object.values(texture?.extensions ?? {}), texture].find(
    (holder) => holder?.source !== undefined,
  )?.source;
  return { texture, image: json.images?.[source ?? -1] };
}

function layoutOf(texture: Texture): Omit<Texture, 'image' | 'sampler'> {
  const { uvSet, offset, scale, rotation } = texture;
  return { uvSet, offset: [...offset], scale: [...scale], rotation };
}

/** Slots that read one image in the same way show one texture, so a change reaches them all. */
function adoptTexture(context: MaterialContext, slot: SlotName): ModelTexture {
  const { stage, model } = context;
  const texture = context.material.textures[slot]!;
  const { texture: entry, image } = gltfEntriesOf(context, slot);
  const uri = image?.uri?.startsWith('data:') ? undefined : image?.uri;
  const name = image?.name || uri?.split('/').pop() || entry?.name || '';
  const binding = new TextureBinding(stage, texture);
  const adopted = describeTexture(binding, { name, uri, bufferView: image?.bufferView });
  adopted.name = entry?.name || image?.name || uri || '';

  const keyOf = (of: Texture): string => JSON.stringify([of.sampler, layoutOf(of)]);
  for (const material of model.materials) {
    for (const otherSlot of SLOT_NAMES) {
      const other = material.textures[otherSlot];
      if (other?.image !== texture.image || apiTextures.has(other)) continue;
      if (keyOf(other) !== keyOf(texture)) continue;
      apiTextures.set(other, adopted);
      binding.addUse(stage, material, otherSlot);
    }
  }
  return adopted;
}

/** One texture slot of a material. */
export class ModelTextureInfo {
  readonly #context: MaterialContext;
  readonly #slot: SlotName;
  /** The file's UV set and transform for this slot, which any texture put in it takes on. */
  readonly #layout?: Partial<Texture>;

  constructor(context: MaterialContext, slot: SlotName) {
    this.#context = context;
    this.#slot = slot;
    const texture = context.material.textures[slot];
    this.#layout = texture && layoutOf(texture);
  }

  get texture(): ModelTexture | null {
    const texture = this.#context.material.textures[this.#slot];
    if (!texture) return null;
    return apiTextures.get(texture) ?? adoptTexture(this.#context, this.#slot);
  }

  /** Null empties the slot. */
  setTexture(texture: ModelTexture | null): void {
    const { stage, material } = this.#context;
    const slot = this.#slot;
    const binding = texture && bindingOf(texture);
    if (texture && !binding) {
      return warnOfArgument(stage, 'setTexture()', texture, 'a texture or null');
    }
    const previous = material.textures[slot];
    if (previous) bindingOf(apiTextures.get(previous)!)?.removeUse(previous);
    if (binding) {
      const { image, sampler } = binding.current;
      const options = structuredClone({ ...this.#layout, ...binding.chosen });
      material.textures[slot] = createTexture(image, { ...options, sampler });
      apiTextures.set(material.textures[slot], texture);
      binding.addUse(stage, material, slot);
    } else {
      delete material.textures[slot];
    }
    updateMaterial(material);
    stage.invalidate();
  }
}
