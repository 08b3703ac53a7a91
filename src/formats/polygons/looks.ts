// A reader may be in a worker, which can fetch no file. So materials are made on the page, and the
// reader knows of each only what bears on the geometry.
import type { Mesh } from '../../geometry/mesh.js';
import type { Material } from '../../scene/material.js';
import type { ModelData } from '../../scene/model-data.js';

/** Stands for a material that the file defines. */
export interface Look {
  id: number;
  hasColorMap: boolean;
  hasNormalMap: boolean;
}

/** What an OBJ asks of its MTL files. */
export interface LibraryRequest {
  /** Its `mtllib` statements. */
  libraries: Set<string>;
  /** As in `Polygons`. */
  materialNames: Map<string, string>;
  /** Of its batches. */
  labels: Set<string>;
  hasUvs: boolean;
  hasColors: boolean;
}

/** A PLY asks for a material for each of its textures, by key. */
export type MaterialRequest = LibraryRequest | { textures: Map<string, string> };

/** The fields of `Polygons` that have these names. */
export interface MaterialAnswer<Kind = Look> {
  materials: Map<string, Kind>;
  labelsWithTangents?: Set<string>;
}

export type AskForMaterials = (request: MaterialRequest) => Promise<MaterialAnswer>;

/** A model that the page has yet to finish. */
export interface Unfinished {
  model: Omit<ModelData, 'materials'>;
  materials: (Material | Look)[];
  /** The meshes whose colours are all 8-bit sRGB. */
  withByteColors: Mesh[];
}
