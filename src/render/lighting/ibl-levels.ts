// The cubes that an environment is prefiltered into, for both backends.
import type { EnvironmentSource } from '../../scene/scene.js';

const STUDIO_SIZE = 128;
const PANORAMA_SIZE = 256;
/** The roughest level's size. */
const ROUGHEST_SIZE = 8;
export const IRRADIANCE_SIZE = 16;

/** `roughestLevel` stands for roughness 1. */
export function cubeOf(source: EnvironmentSource): { size: number; roughestLevel: number } {
  const size = source === 'studio' ? STUDIO_SIZE : PANORAMA_SIZE;
  return { size, roughestLevel: Math.log2(size / ROUGHEST_SIZE) };
}

/** The inverse of the curve that `environmentRadiance` picks a level with. */
export function roughnessOfLevel(level: number, roughestLevel: number): number {
  return 1 - Math.sqrt(1 - level / roughestLevel);
}

/** Whether a level of this size is filtered from every texel, rather than from samples. */
export function isExhaustive(size: number): boolean {
  return size <= ROUGHEST_SIZE * 2;
}
