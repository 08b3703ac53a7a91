import type { Vec3, Vec4 } from '../../base/vectors.js';
import { vertexCountOf, type Mesh } from '../mesh.js';
import { refuse } from '../result.js';

/** Linear RGB or RGBA. */
export type Color = Readonly<Vec3> | Readonly<Vec4>;

/** What a builder gives to the parts that follow. */
export interface Paint {
  color?: Vec4;
  roughness?: number;
  grain?: number;
  relief?: number;
  joint?: number;
}

/** The `detail` of a vertex that leaves its material as it is. */
export const NO_DETAIL = [-1, 0, 0];

export function readColor(field: string, color: Color): Vec4 {
  const isChannel = (value: number): boolean =>
    typeof value === 'number' && value >= 0 && value <= 1;
  if ((color?.length !== 3 && color?.length !== 4) || !Array.from(color).every(isChannel)) {
    refuse(field, color, 'must be 3 or 4 numbers from 0 to 1');
  }
  return [color[0], color[1], color[2], color[3] ?? 1];
}

/** The colour multiplies the mesh's own. The other values replace the mesh's. */
export function painted(mesh: Mesh, { color, roughness, grain, relief, joint }: Paint): Mesh {
  const count = vertexCountOf(mesh);
  const own = mesh.attributes;
  const result = { ...mesh, attributes: { ...own } };
  if (color) {
    result.attributes.color = new Float32Array(count * 4).map(
      (_, i) => color[i % 4] * (own.color?.[i] ?? 1),
    );
  }
  const detail = [roughness, grain, relief];
  if (detail.some((value) => value !== undefined)) {
    result.attributes.detail = new Float32Array(count * 3).map(
      (_, i) => detail[i % 3] ?? own.detail?.[i] ?? NO_DETAIL[i % 3],
    );
  }
  if (joint !== undefined) {
    const joints = new Uint16Array(count).fill(joint);
    result.influences = { perVertex: 1, joints, weights: new Float32Array(count).fill(1) };
  }
  return result;
}
