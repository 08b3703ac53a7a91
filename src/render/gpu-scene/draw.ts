import type { Vec3 } from '../../base/vectors.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Mesh, Topology } from '../../geometry/mesh.js';
import type { StoredGeometry } from '../../gpu/geometry-store.js';
import type { ResourceScope } from '../../gpu/resource-scope.js';
import type { AttributeSet } from '../../gpu/vertex-layout.js';
import type { SceneNode, Skin } from '../../scene/node.js';
import type { MaterialStructure } from './material-structure.js';
import type { MaterialBinding, MaterialRecord } from './materials.js';

/** One part of one node. It has a slot in the instance table, or one for each copy of its shape. */
export interface Instance {
  readonly node: SceneNode;
  readonly mesh: Mesh;
  /** Which of the shape's `instances` it stands for. */
  readonly copies: number[] | null;
  readonly skin: Skin | null;
  readonly morphed: boolean;
  readonly pivot: Vec3 | null;
  /** Its first slot, which it keeps for as long as it is in the scene. */
  readonly slot: number;
  /** Its place among the instances of its node. */
  rank: number;
  material: MaterialRecord;
  /** Its transform turns the winding over. */
  mirrored: boolean;
  /** Absent until it is batched, and once it has left. */
  draw: Draw | undefined;
  block?: Block;
  /** In a merged draw: which of the meshes is its own, and where that one's vertices start. */
  member: number;
  firstVertex: number;
  /** Where its joints and its morph weights start in the pose table, in rows of four. */
  joints: number;
  morphs: number;
  /** In world space. Empty while it is hidden. */
  readonly bounds: Bounds;
  /** The node's `version` when the slots were last written, and a count of those writes. */
  version: number;
  revision: number;
  /** The number of the last frame in which it moved. */
  movedAt: number;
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

/** What some instances add up to. */
export interface Summary {
  /** Of those that are visible, and of those that framing covers. In world space. */
  readonly bounds: Bounds;
  readonly framedBounds: Bounds;
  hasOutlines: boolean;
  hasGhosts: boolean;
  /** Whether something visible, such as a floor, is left out of framing. */
  hasUnframed: boolean;
  /** An instance has changed since it was summed. */
  stale: boolean;
}

/** A few of a draw's instances. When one changes, only its block is summed again. */
export interface Block extends Summary {
  readonly instances: Instance[];
}

/** One call: instances of one mesh, or many small meshes merged. */
export interface Draw extends Summary {
  readonly variant: Variant;
  readonly binding: MaterialBinding;
  /** Those in `geometry`, whether or not their instances are still there. */
  readonly meshes: Mesh[];
  readonly geometry: StoredGeometry;
  readonly resources: ResourceScope;
  /** In the order of the scene's tree. */
  instances: Instance[];
  readonly blocks: Block[];
  /** Its stretch of the draw lists, which holds a slot for each copy or each merged mesh. */
  firstEntry: number;
  entryCount: number;
  /** How many entries the stretch has room for. */
  entryRoom: number;
  /** The influences and morph targets of a deformed mesh, or of each of its pieces. */
  deformation?: GPUBindGroup[];
  /** An opaque draw that stays where the file's order put it. */
  readonly keepsOrder: boolean;
  /** The key that it was last sorted by. */
  distance: number;
}

export function isGlass({ features }: MaterialStructure): boolean {
  return features.includes('TRANSMISSION');
}

export const isGlassDraw = ({ variant }: Draw): boolean => isGlass(variant.structure);

/** Blended or glass: what is behind it must be drawn first. */
export function isTransparent(structure: MaterialStructure): boolean {
  return structure.alphaMode === 'blend' || isGlass(structure);
}

/** Counting every copy, hidden or not. */
export function trianglesIn(draws: Draw[]): number {
  let corners = 0;
  for (const { variant, geometry, entryCount } of draws) {
    if (variant.topology !== 'triangles') continue;
    for (const { cornerCount } of geometry.pieces ?? [geometry])
      corners += cornerCount * (variant.merged ? 1 : entryCount);
  }
  return corners / 3;
}

export function slotCountOf({ copies }: Pick<Instance, 'copies'>): number {
  return copies?.length ?? 1;
}
