import type { Sliced } from '../../base/sliced.js';
import type { Material } from '../../scene/material.js';
import type { ModelData } from '../../scene/model-data.js';
import type { Texture } from '../../scene/texture.js';
import type { Accessor, Numbers, Reading } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { PrimitivePlan } from './primitive-plan.js';
import type { GltfReading } from './read-gltf.js';
import type { Json } from './schema.js';

/** The steps of reading that an extension may join, in their order. */
export interface GltfExtension {
  /** Only the JSON is in: the time to refuse a file, or to start a decoder. */
  start?(file: GltfFile): void;
  /** The range of a buffer that stands in for a buffer view's own. */
  storedRange?(view: Json): Json | undefined;
  /** May set values that the material table does not, and return other JSON for the table. */
  material?(json: Json, values: Partial<Material>): Json | void;
  /** The index of the image to use in place of a texture's own. */
  imageOf?(texture: Json): unknown;
  texture?(info: Json, texture: Texture, file: GltfFile, place: string): void;
  primitive?(json: Json, plan: PrimitivePlan, file: GltfFile): void;
  /** The download goes on, and is taking a while. `proceed` has the model read without its end. */
  slow?(reading: GltfReading, proceed: () => void): void;
  /** The buffers are in, and no accessor has been read. */
  decode?(file: GltfFile, plans: PrimitivePlan[]): Promise<void>;
  /** Writes a sparse accessor's changes over the values that were read for it. */
  applySparse?(file: GltfFile, accessor: Accessor, reading: Reading, values: Numbers): Sliced;
  /** Meshes and nodes are read. */
  finish?(file: GltfFile, model: ModelData): Sliced | void;
}
