import { vec3 } from 'gl-matrix';
import type { Vec3, Vec4 } from '../base/vectors.js';

export const MOST_PLANES = 6;

/** Four numbers for each plane: [nx, ny, nz, d] cuts away the side where n·p > d. */
export type Section = readonly number[];

export function planesOf(section: Section | null | undefined): Vec4[] {
  const length = Math.min((section?.length ?? 0) / 4, MOST_PLANES);
  return Array.from({ length }, (_, plane) => section!.slice(plane * 4, plane * 4 + 4) as Vec4);
}

/** A point that was picked on a cap lies in its plane only up to rounding, which `slack` allows for. */
export function isCutAway(section: Section | null | undefined, point: Vec3, slack = 0): boolean {
  return planesOf(section).some((plane) => vec3.dot(plane, point) - plane[3] > slack);
}
