// What a STEP or IGES file holds, as it crosses from a worker. Lengths are in millimetres.
import type { Vec3, Vec4 } from '../../base/vectors.js';
import type { Mesh } from '../../geometry/mesh.js';

/** A part or an assembly, which may be used many times. */
export interface Definition {
  name: string;
  bodies: number[];
  uses: { definition: number; matrix?: number[] }[];
  /** The file that has its shape, if another. */
  file?: string;
}

export interface Tessellation {
  /** One for each colour of its faces, which is linear. */
  parts: { mesh: Mesh; color?: Vec3 }[];
  /** Where the meshes' origin is, if they were too far out for floats. */
  origin?: Vec3;
  /** Whether any face gave no triangles. */
  hasGaps: boolean;
}

/** A solid, or surfaces of one colour. */
export interface Body {
  name: string;
  color?: Vec4;
  /** Its triangles, or a STEP file with nothing else in it. */
  shape: Tessellation | Uint8Array;
}

export interface Structure {
  definitions: Definition[];
  roots: number[];
  bodies: Body[];
  /** The unit in which the file was written. */
  millimetersPerUnit: number;
  /** Whether it has shapes that are stored as triangles, which are not read. */
  hasTessellated?: boolean;
}
