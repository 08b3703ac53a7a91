// What a model part of a 3MF holds, as the core specification and its extensions name it.
import type { Vec4 } from '../../base/vectors.js';
import type { Material } from '../../scene/material.js';
import type { Sampler } from '../../scene/texture.js';

/** For a property or an index that is not given. */
export const NONE = -1;

export interface TriangleMesh {
  positions: Float32Array;
  indices: Int32Array;
  /** pid, p1, p2 and p3 of each triangle up to the last that has any. */
  properties: Int32Array;
  /** What a slicer has painted, by triangle. */
  paint: (string | undefined)[];
}

export interface Beam {
  ends: [vertex: number, radius: number, isRound: boolean][];
  pid: number;
  pindex: number;
}

/** A build item or a component. */
export interface Reference {
  id: number;
  /** The model part that has the object, if another. */
  path?: string;
  matrix?: number[];
}

export interface ModelObject {
  name: string;
  pid: number;
  pindex: number;
  mesh?: TriangleMesh;
  /** A ball is a beam whose ends are the same. */
  beams: Beam[];
  components: Reference[];
}

export interface Texture2d {
  path: string;
  sampler: Sampler;
}

/** Colours are linear. */
export interface BaseMaterial {
  name: string;
  color: Vec4;
  display: number;
}

export type PropertyGroup =
  | { kind: 'materials'; entries: BaseMaterial[]; display: number }
  | { kind: 'colors'; values: number[]; display: number }
  | { kind: 'coordinates'; values: number[]; texture: number }
  | { kind: 'layers'; entries: number[][]; pids: number[]; blendMethods: string[] };

export interface ModelPart {
  path: string;
  /** Undefined if the part does not say. */
  metersPerUnit?: number;
  objects: Map<number, ModelObject>;
  groups: Map<number, PropertyGroup>;
  textures: Map<number, Texture2d>;
  displays: Map<number, Partial<Material>[]>;
  items: Reference[];
}
