import type { Warning } from '../base/errors.js';
import type { Quat, Vec3 } from '../base/vectors.js';
import type { AttributeName } from '../geometry/attributes.js';
import type { Mesh, Topology } from '../geometry/mesh.js';
import type { Lens } from './camera.js';
import type { Light } from './light.js';
import type { PropertyName, SlotName } from './material-table.js';
import type { Material } from './material.js';

// What every format is read into. It never changes, so many elements can share one copy.
// Numbers that name other things are indices into ModelData's lists, and are all in range.

export interface PartData {
  mesh: Mesh;
  material: number;
  /** The material to use instead, by variant. */
  variantMaterials?: Map<number, number>;
}

export interface MeshData {
  name: string;
  parts: PartData[];
  morphNames: string[];
}

export interface NodeData {
  name: string;
  children: number[];
  /** Stands in for position, rotation and scale. */
  matrix?: number[];
  position?: Vec3;
  rotation?: Quat;
  scale?: Vec3;
  hidden?: boolean;
  mesh?: number;
  skin?: number;
  camera?: number;
  light?: number;
  /** One for each morph target of the mesh. */
  morphWeights?: number[];
  /** Sixteen numbers for each copy of the mesh. */
  instances?: Float32Array;
}

export interface SkinData {
  joints: number[];
  inverseBindMatrices: Float32Array;
}

export interface CameraData {
  name: string;
  lens: Lens;
}

export type TrackTarget =
  | {
      kind: 'node';
      index: number;
      property: 'position' | 'rotation' | 'scale' | 'morphWeights' | 'visible';
    }
  | { kind: 'morphWeight'; index: number; morphTarget: number }
  | { kind: 'material'; index: number; property: PropertyName }
  | { kind: 'texture'; index: number; slot: SlotName; property: 'offset' | 'scale' | 'rotation' }
  | {
      kind: 'light';
      index: number;
      property: 'color' | 'intensity' | 'range' | 'innerAngle' | 'outerAngle';
    }
  | { kind: 'camera'; index: number; property: 'fieldOfView' | 'halfHeight' | 'near' | 'far' };

export interface Track {
  target: TrackTarget;
  interpolation: 'step' | 'linear' | 'cubic';
  /** Seconds, never decreasing, at least one. */
  times: Float32Array;
  /** For each key, a value; if cubic, an in-tangent, a value and an out-tangent. */
  values: Float32Array;
}

export interface Clip {
  name: string;
  duration: number;
  tracks: Track[];
}

export interface ModelData {
  scenes: { name: string; nodes: number[] }[];
  defaultScene: number;
  /** A forest: no node has two parents, and there is no cycle. */
  nodes: NodeData[];
  meshes: MeshData[];
  materials: Material[];
  skins: SkinData[];
  cameras: CameraData[];
  lights: Light[];
  clips: Clip[];
  variants: string[];
  /** @internal A reader leaves its nodes in the file's units and axes, and `loadModel` converts them. */
  space?: { metersPerUnit: number; upAxis: 'y' | 'z' | '-y' };
  /** The XMP packet that describes the whole asset. */
  metadata?: Record<string, unknown>;
  /** The glTF document as it was written. */
  gltfJson?: object;
  /** @internal It came out of an archive. */
  unpacked?: boolean;
  /** @internal Its materials stand in for the file's, whose images are still on their way. */
  draft?: boolean;
  /** What was left out or repaired. */
  warnings: Warning[];
}

/** One kind of draw that a model will need, known before its geometry has arrived. */
export interface PipelineHint {
  /** The model's own material. Its images cannot be decoded until their bytes are in. */
  material: Material;
  topology: Topology;
  attributes: AttributeName[];
  /** @internal An index in `encodingSets`. */
  encodingSet?: number;
  /** Skinned or morphed. */
  deformed: boolean;
}
