import type { Bounds } from '../../geometry/bounds.js';
import type { Frame } from '../frame.js';
import { shadowStrength } from './ground.js';

/** As `Ground` in shaders/lighting/ground-alpha.wgsl. */
export const GROUND_BYTES = 64;
/** The traced shadow fades out over this share of the picture's shorter side. */
const EDGE_FADE = 0.08;

const uniform = new Float32Array(GROUND_BYTES / 4);

export function writeGround(
  { gpu, scene, gpuScene, view }: Frame,
  buffer: GPUBuffer,
  { min, max }: Bounds,
  traced: boolean,
): void {
  for (let axis = 0; axis < 3; axis++) uniform[axis] = min[axis] - gpuScene.origin[axis];
  const { opacity, gain } = shadowStrength(scene, traced);
  uniform[3] = opacity;
  uniform[4] = max[0] - min[0];
  uniform[5] = max[2] - min[2];
  uniform[6] = gain;
  // At the same height, it lies over a floor but under the content's own flat base.
  uniform[7] = gpuScene.hasUnframed ? 0.5 : -0.5;
  uniform.set(view.tile, 8);
  // A skybox has edges of its own, and a shadow runs up to them.
  uniform[12] = traced && !scene.skybox ? EDGE_FADE : 0;
  gpu.device.queue.writeBuffer(buffer, 0, uniform);
}
