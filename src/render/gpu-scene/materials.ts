import type { WarningSink } from '../../base/errors.js';
import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { BindingKind, Gpu } from '../../gpu/gpu.js';
import { RangeAllocator } from '../../gpu/range-allocator.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { StorageTable } from '../../gpu/storage-table.js';
import { gpuSampler, holdImage, type StoredImage } from '../../gpu/texture-store.js';
import { type SlotName, TEXTURE_SLOTS } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Sampler, Texture } from '../../scene/texture.js';
import { packMaterial, recordLengthOf } from './material-packing.js';
import { type MaterialStructure, structureOf } from './material-structure.js';

/** The mesh is of lines or points, which the G-buffer cannot hold. */
const ON_LINES = 1;
const ONE_SIDED = 2;

export function materialLayout(gpu: Gpu, structure: MaterialStructure): GPUBindGroupLayout {
  const pair: BindingKind[] = ['texture', 'sampler'];
  return gpu.layout(Array.from({ length: structure.bindingCount }, () => pair).flat());
}

/** A structure and its textures. Materials that differ only in numbers share one, and so a draw. */
export interface MaterialBinding {
  id: number;
  key: string;
  users: number;
  structure: MaterialStructure;
  images: StoredImage[];
  samplers: Sampler[];
  /** Absent until every image is on the GPU. */
  group?: GPUBindGroup;
  /** For moving frames, which some profiles give no anisotropic filtering. */
  movingGroup?: GPUBindGroup;
}

/** A material as some instances use it. */
export interface MaterialRecord {
  readonly material: Material;
  /** What its meshes ask of it: `ON_LINES` and `ONE_SIDED`. */
  readonly use: number;
  /** Holds its images, also those that it goes without for now. */
  readonly resources: ResourceScope;
  readonly images: Set<StoredImage>;
  binding: MaterialBinding;
  /** Where its numbers start in the table, in floats. */
  offset: number;
  version: number;
  users: number;
  /** It needs another binding now, so its users must acquire the material anew. */
  outdated: boolean;
}

export interface ImageUse {
  /** Stands for the image in the table. */
  readonly id: number;
  readonly records: Set<MaterialRecord>;
  /** The last one that was seen. */
  revision: number;
}

export type MaterialChange = 'none' | 'values' | 'structure';

/** The materials in a scene: their numbers in one buffer, their textures in bind groups. */
export class Materials {
  readonly table: StorageTable;
  readonly records = new Set<MaterialRecord>();
  readonly images = new Map<StoredImage, ImageUse>();
  /** Some picture has been drawn, which a slow download must not hold still. */
  showing = false;
  /** The record that is up to date for each material, by its use. */
  readonly #current = [0, 1, 2, 3].map(() => new Map<Material, MaterialRecord>());
  readonly #bindings = new Map<string, MaterialBinding>();
  readonly #imageIds = new RangeAllocator();
  /** Images that are left out until they arrive. */
  readonly #lateImages = new WeakSet<StoredImage>();
  /** Records that have got their first user or lost their last since `commit`. */
  readonly #uncommitted = new Set<MaterialRecord>();
  #forceForward = false;
  #bindingsMade = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly warn: WarningSink,
  ) {
    this.table = new StorageTable(gpu, 'materials');
  }

  acquire(material: Material, { topology, oneSided }: Mesh): MaterialRecord {
    const use = (topology === 'triangles' ? 0 : ON_LINES) | (oneSided ? ONE_SIDED : 0);
    const record = entryOf(this.#current[use], material, () => this.#create(material, use));
    record.users++;
    return record;
  }

  release(record: MaterialRecord): void {
    if (--record.users === 0) this.#uncommitted.add(record);
  }

  /** Writes the new records and frees the unused, whose images a new one may have taken over. */
  commit(): void {
    for (const record of this.#uncommitted) if (record.users === 0) this.#destroy(record);
    this.table.fit();
    for (const record of this.#uncommitted) {
      this.#write(record);
      if (!record.binding.group) this.#bind(record.binding);
    }
    this.#uncommitted.clear();
    this.table.upload();
  }

  /** Follows changes to materials and images. After `structure`, some records are `outdated`. */
  sync(forceForward: boolean): MaterialChange {
    let change: MaterialChange = this.#syncImages() ? 'values' : 'none';
    const all = forceForward !== this.#forceForward;
    this.#forceForward = forceForward;
    for (const record of this.records) {
      if (record.outdated || (!all && record.version === record.material.version)) continue;
      const { key, imageCount } = this.#describe(record);
      // It may hold an image that it went without, and now has no use for.
      if (key !== record.binding.key || imageCount !== record.images.size) {
        record.outdated = true;
        this.#current[record.use].delete(record.material);
        change = 'structure';
      } else if (!this.#uncommitted.has(record)) {
        this.#write(record);
        if (change === 'none') change = 'values';
      }
    }
    this.table.upload();
    return change;
  }

  /** Whether a frame can be drawn while the image loads. */
  canDoWithout(image: StoredImage): boolean {
    return image.revision > 0 || this.#lateImages.has(image);
  }

  /** Returns whether any image has changed. */
  #syncImages(): boolean {
    let changed = false;
    for (const [image, use] of this.images) {
      image.refresh();
      if (image.revision === use.revision) continue;
      use.revision = image.revision;
      changed = true;
      const bindings = new Set<MaterialBinding>();
      for (const record of use.records) {
        // A slot without its image changes the shader, and so does one that gets it back.
        if (image.failure || !record.binding.images.includes(image)) record.version = -1;
        else bindings.add(record.binding);
      }
      for (const binding of bindings) this.#bind(binding);
    }
    return changed;
  }

  #create(material: Material, use: number): MaterialRecord {
    const { version } = material;
    const held = { resources: new ResourceScope(this.gpu), images: new Set<StoredImage>() };
    const record = {
      material,
      use,
      ...held,
      version,
      users: 0,
      outdated: false,
    } as MaterialRecord;
    const wanted = this.#describe(record);
    const { structure } = wanted;
    record.binding = entryOf(this.#bindings, wanted.key, () => ({
      ...wanted,
      id: this.#bindingsMade++,
      users: 0,
    }));
    record.binding.users++;
    record.offset = this.table.allocate(recordLengthOf(structure));
    this.records.add(record);
    this.#uncommitted.add(record);
    if (structure.dropped.length > 0) {
      const message = `Material "${material.name}" has more textures than a GPU can bind at once. These were left out: ${structure.dropped.join(', ')}.`;
      this.warn({ code: 'texture-dropped', message });
    }
    return record;
  }

  #destroy(record: MaterialRecord): void {
    const { binding } = record;
    this.records.delete(record);
    // At once, since a commit that fails further on is followed by another.
    this.#uncommitted.delete(record);
    if (!record.outdated) this.#current[record.use].delete(record.material);
    this.table.free(record.offset, recordLengthOf(binding.structure));
    if (--binding.users === 0) this.#bindings.delete(binding.key);
    for (const image of record.images) {
      const { records, id } = this.images.get(image)!;
      records.delete(record);
      if (records.size > 0) continue;
      this.images.delete(image);
      this.#imageIds.free(id, 1);
    }
    record.resources.release();
  }

  /** The binding that a record's material needs as it now is. */
  #describe(
    record: MaterialRecord,
  ): Omit<MaterialBinding, 'id' | 'users'> & { imageCount: number } {
    const { material, use } = record;
    const wanted = new Set<StoredImage>();
    const structure = structureOf(
      use & ONE_SIDED ? { ...material, doubleSided: false } : material,
      {
        forward: (use & ON_LINES) !== 0 || this.#forceForward,
        isUsable: (texture, slot) => {
          const image = this.#hold(record, texture, slot);
          wanted.add(image);
          return this.#isUsable(image);
        },
      },
    );
    const images: StoredImage[] = [];
    const samplers: Sampler[] = [];
    for (const { name, binding } of structure.slots) {
      const texture = material.textures[name]!;
      images[binding] = this.#hold(record, texture, name);
      samplers[binding] = texture.sampler;
    }
    const key = `${[structure, ...images].map(idOf)} ${JSON.stringify(samplers)}`;
    return { key, structure, images, samplers, imageCount: wanted.size };
  }

  #hold(record: MaterialRecord, texture: Texture, slot: SlotName): StoredImage {
    const image = holdImage(this.gpu, record.resources, texture.image, TEXTURE_SLOTS[slot].srgb);
    image.refresh();
    const use = entryOf(this.images, image, () => {
      if (this.showing && texture.image.remote) this.#lateImages.add(image);
      return {
        id: this.#imageIds.allocate(1),
        records: new Set<MaterialRecord>(),
        revision: image.revision,
      };
    });
    use.records.add(record);
    record.images.add(image);
    return image;
  }

  #isUsable(image: StoredImage): boolean {
    const { warning } = image;
    if (warning) this.warn(warning);
    return !warning && (image.revision > 0 || !this.#lateImages.has(image));
  }

  #bind(binding: MaterialBinding): void {
    const { gpu } = this;
    const { structure, images, samplers } = binding;
    if (!images.every(({ view }) => view)) return;
    const bind = (anisotropic: boolean): GPUBindGroup =>
      gpu.bindGroup(
        materialLayout(gpu, structure),
        images.flatMap(({ view }, i) => [view!, gpuSampler(gpu, samplers[i], anisotropic)]),
      );
    binding.group = bind(true);
    binding.movingGroup = gpu.profile.movingAnisotropy ? binding.group : bind(false);
  }

  #write(record: MaterialRecord): void {
    const { material, offset, binding } = record;
    const imageIds = binding.images.map((image) => this.images.get(image)!.id);
    packMaterial(this.table.floats.subarray(offset), material, binding.structure, imageIds);
    this.table.touch(offset, recordLengthOf(binding.structure));
    record.version = material.version;
  }
}
