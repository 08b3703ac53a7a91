import type { Vec3 } from '../../base/vectors.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Mesh, Topology } from '../../geometry/mesh.js';
import type { StoredGeometry } from '../../gpu/geometry-store.js';
import type { AttributeSet } from '../../gpu/vertex-layout.js';
import type { SceneNode, Skin } from '../../scene/node.js';
import type { MaterialStructure } from './material-structure.js';
import type { MaterialBinding, MaterialRecord } from './materials.js';

/** From this alpha up, a blended surface hides what is behind it. Compressed images fall short of 1. */
export const SOLID_ALPHA = 0.98;

/** One part of one node: one object on the GPU, or one for each of its instances. */
export interface Placement {
  node: SceneNode;
  mesh: Mesh;
  material: MaterialRecord;
  /** Which of the node's instances it stands for. */
  instances: number[] | null;
  skin: Skin | null;
  morphed: boolean;
  /** Its transform turns the winding over. */
  mirrored: boolean;
  pivot: Vec3 | null;
  firstObject: number;
  /** Where its joints and its morph weights start in the pose table, in rows of four. */
  joints: number;
  morphs: number;
  /** In world space. Empty while it is hidden. */
  bounds: Bounds;
  /** The node's `version` when the objects were last written. */
  version: number;
  movedInRound: number;
}

/** All about a draw that shapes a pipeline. Equal variants are the same object. */
export interface Variant {
  structure: MaterialStructure;
  attributes: AttributeSet;
  topology: Topology;
  merged: boolean;
  mirrored: boolean;
  skinned: boolean;
  morphed: boolean;
}

/** One call: copies of one mesh, or many small meshes merged. */
export interface Draw {
  variant: Variant;
  binding: MaterialBinding;
  geometry: StoredGeometry;
  placements: Placement[];
  instanceCount: number;
  /** The influences and morph targets of a deformed mesh. */
  deformation?: GPUBindGroup;
  /** Of all its placements, in world space. */
  bounds: Bounds;
  /** An opaque draw that stays where the file's order put it. */
  keepsOrder: boolean;
  /** The key that it was last sorted by. */
  distance: number;
}

export function isGlass({ features }: MaterialStructure): boolean {
  return features.includes('TRANSMISSION');
}

/** Blended or glass: what is behind it must be drawn first. */
export function isTransparent(structure: MaterialStructure): boolean {
  return structure.alphaMode === 'blend' || isGlass(structure);
}

export function objectCountOf(placement: Placement): number {
  return placement.instances?.length ?? 1;
}
