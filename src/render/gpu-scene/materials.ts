import type { WarningSink } from '../../base/errors.js';
import type { BindingKind, Gpu } from '../../gpu/gpu.js';
import type { ResourceScope } from '../../gpu/resource-scope.js';
import { idOf } from '../../base/identity.js';
import { StorageTable } from '../../gpu/storage-table.js';
import { gpuSampler, holdImage, type StoredImage } from '../../gpu/texture-store.js';
import { PROPERTY_NAMES, type SlotName, TEXTURE_SLOTS } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Sampler, Texture } from '../../scene/texture.js';
import {
  type MaterialStructure,
  PROPERTIES_LENGTH,
  PROPERTY_OFFSETS,
  structureOf,
  TRANSFORM_LENGTH,
} from './material-structure.js';

/** Stands in for infinity, which shaders need not honour. */
const HUGE = 1e30;

export function materialLayout(gpu: Gpu, structure: MaterialStructure): GPUBindGroupLayout {
  const pair: BindingKind[] = ['texture', 'sampler'];
  return gpu.layout(Array.from({ length: structure.bindingCount }, () => pair).flat());
}

/** A structure and its textures. Materials that differ only in numbers share one, and so a draw. */
export interface MaterialBinding {
  structure: MaterialStructure;
  images: StoredImage[];
  samplers: Sampler[];
  /** Absent until every image is on the GPU. */
  group?: GPUBindGroup;
  /** For moving frames, which some profiles give no anisotropic filtering. */
  movingGroup?: GPUBindGroup;
}

export interface MaterialRecord {
  material: Material;
  forward: boolean;
  binding: MaterialBinding;
  /** Where its numbers start in the table, in floats. */
  offset: number;
  version: number;
}

export type MaterialChange = 'none' | 'values' | 'structure';

/** The materials in a scene: their numbers in one buffer, their textures in bind groups. */
export class Materials {
  readonly table: StorageTable;
  /** Each image in use, and the revision of it that was last seen. */
  readonly images = new Map<StoredImage, number>();
  /** Some picture has been drawn, which a slow download must not hold still. */
  showing = false;
  readonly #records: MaterialRecord[] = [];
  readonly #deferredRecords = new Map<Material, MaterialRecord>();
  readonly #forwardRecords = new Map<Material, MaterialRecord>();
  readonly #bindings = new Map<string, MaterialBinding>();
  /** Images that are left out until they arrive. */
  readonly #lateImages = new WeakSet<StoredImage>();
  #length = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly resources: ResourceScope,
    private readonly warn: WarningSink,
  ) {
    this.table = new StorageTable(gpu, 'materials');
  }

  clear(): void {
    this.#records.length = this.#length = 0;
    this.#deferredRecords.clear();
    this.#forwardRecords.clear();
    this.#bindings.clear();
    this.images.clear();
  }

  recordOf(material: Material, forward: boolean): MaterialRecord {
    const records = forward ? this.#forwardRecords : this.#deferredRecords;
    let record = records.get(material);
    if (!record) {
      const binding = this.#bindingOf(material, forward);
      record = { material, forward, binding, offset: this.#length, version: material.version };
      this.#length += PROPERTIES_LENGTH + binding.structure.slots.length * TRANSFORM_LENGTH;
      records.set(material, record);
      this.#records.push(record);
      const { dropped } = binding.structure;
      if (dropped.length > 0) {
        const message = `Material "${material.name}" has more textures than a GPU can bind at once. These were left out: ${dropped.join(', ')}.`;
        this.warn({ code: 'texture-dropped', message });
      }
    }
    return record;
  }

  /** Call once every material has its record. */
  commit(): void {
    this.table.reserve(this.#length);
    for (const record of this.#records) this.#write(record);
    this.table.upload();
    this.#bindImages();
  }

  /** Follows changes to materials and images, as far as that needs no new draws. */
  sync(): MaterialChange {
    let change: MaterialChange = 'none';
    for (const record of this.#records) {
      if (record.version === record.material.version) continue;
      if (this.#bindingOf(record.material, record.forward) !== record.binding) return 'structure';
      this.#write(record);
      change = 'values';
    }
    this.table.upload();

    for (const image of this.images.keys()) {
      image.refresh();
      if (image.revision === this.images.get(image)) continue;
      this.images.set(image, image.revision);
      // A slot without its image changes the shader, and so does one that gets it back.
      if (image.failure || !this.#isBound(image)) return 'structure';
      this.#bindImages(image);
      change = 'values';
    }
    return change;
  }

  /** Whether a frame can be drawn while the image loads. */
  canDoWithout(image: StoredImage): boolean {
    return image.revision > 0 || this.#lateImages.has(image);
  }

  #isBound(image: StoredImage): boolean {
    return [...this.#bindings.values()].some(({ images }) => images.includes(image));
  }

  #imageOf(texture: Texture, slot: SlotName): StoredImage {
    const image = holdImage(this.gpu, this.resources, texture.image, TEXTURE_SLOTS[slot].srgb);
    image.refresh();
    if (!this.images.has(image)) {
      this.images.set(image, image.revision);
      if (this.showing && texture.image.remote) this.#lateImages.add(image);
    }
    return image;
  }

  readonly #isUsable = (texture: Texture, slot: SlotName): boolean => {
    const image = this.#imageOf(texture, slot);
    const { failure } = image;
    if (failure) {
      const message = `The texture "${texture.image.name}" was left out. ${failure}`;
      this.warn({ code: 'texture-failed', message });
    }
    return !failure && (image.revision > 0 || !this.#lateImages.has(image));
  };

  #bindingOf(material: Material, forward: boolean): MaterialBinding {
    const structure = structureOf(material, { forward, isUsable: this.#isUsable });
    const images: StoredImage[] = [];
    const samplers: Sampler[] = [];
    for (const { name, binding } of structure.slots) {
      const texture = material.textures[name]!;
      images[binding] = this.#imageOf(texture, name);
      samplers[binding] = texture.sampler;
    }
    const key = `${[structure, ...images].map(idOf)} ${JSON.stringify(samplers)}`;
    if (!this.#bindings.has(key)) this.#bindings.set(key, { structure, images, samplers });
    return this.#bindings.get(key)!;
  }

  /** Makes the bind groups that hold `only`, or all. */
  #bindImages(only?: StoredImage): void {
    for (const binding of this.#bindings.values()) {
      const { structure, images, samplers } = binding;
      if ((only && !images.includes(only)) || !images.every(({ view }) => view)) continue;
      const { gpu } = this;
      const bind = (anisotropic: boolean): GPUBindGroup =>
        gpu.bindGroup(
          materialLayout(gpu, structure),
          images.flatMap(({ view }, i) => [view!, gpuSampler(gpu, samplers[i], anisotropic)]),
        );
      binding.group = bind(true);
      binding.movingGroup = gpu.profile.movingAnisotropy ? binding.group : bind(false);
    }
  }

  #write(record: MaterialRecord): void {
    const { material, offset, binding } = record;
    const { floats } = this.table;
    PROPERTY_NAMES.forEach((name, row) => {
      const value = material[name];
      if (typeof value === 'number') floats[offset + PROPERTY_OFFSETS[row]] = Math.min(value, HUGE);
      else floats.set(value, offset + PROPERTY_OFFSETS[row]);
    });
    let end = offset + PROPERTIES_LENGTH;
    for (const { name } of binding.structure.slots) {
      const { offset: shift, scale, rotation } = material.textures[name]!;
      const cos = Math.cos(rotation);
      const sin = Math.sin(rotation);
      floats.set([cos * scale[0], sin * scale[1], shift[0]], end);
      floats.set([-sin * scale[0], cos * scale[1], shift[1]], end + 4);
      end += TRANSFORM_LENGTH;
    }
    this.table.touch(offset, end - offset);
    record.version = material.version;
  }
}
