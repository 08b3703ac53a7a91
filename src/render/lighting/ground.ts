// Where the ground shadow and a grounded skybox lie, for both backends.
import type { Vec3 } from '../../base/vectors.js';
import { type Bounds, centerOf, isEmpty, sizeOf } from '../../geometry/bounds.js';
import { Camera } from '../../scene/camera.js';
import type { Scene } from '../../scene/scene.js';

/** Texels across the content at softness 0 and 1. The blur is always as many texels wide. */
const SHARPEST = 640;
const SOFTEST = 80;
/** Room for the blur on each side, in texels. */
const BORDER = 14;
/** A grounded skybox's dome is this many times the content's size, or the camera's height. */
const DOME_SCALE = 10;

export interface ContactShadow {
  /** Texels along each side of the map. */
  size: number;
  /** The flat square that the map covers. */
  area: Bounds;
  /** Sees the content from under the ground. */
  camera: Camera;
}

const softnessOf = ({ shadowSoftness }: Scene): number => Math.min(Math.max(shadowSoftness, 0), 1);

/** With `deformed` content, limbs may swing beyond the bounds that it was framed with. */
export function contactShadowUnder(bounds: Bounds, scene: Scene, deformed: boolean): ContactShadow {
  const softness = softnessOf(scene);
  const [width, height, depth] = sizeOf(bounds);
  const texels = Math.round(SHARPEST * (SOFTEST / SHARPEST) ** softness);
  const extent = Math.max(width, depth, height / 2, 1e-9);
  const size = texels * (deformed ? 2 : 1) + 2 * BORDER;
  const half = (extent * size) / texels / 2;
  const [x, , z] = centerOf(bounds);
  const y = bounds.min[1];
  const far = Math.max(height, extent / 10) * (1.01 - softness / 2);
  const camera = new Camera({ type: 'orthographic', halfHeight: half, near: -far / 20, far });
  camera.lookAt([0, 1, 0]).setPosition([x, y, z]).update();
  return { size, camera, area: { min: [x - half, y, z - half], max: [x + half, y, z + half] } };
}

/** How a map's darkness is drawn. A `gain` above 1 hardens the shadow of what is high above the ground. */
export function shadowStrength(scene: Scene, traced: boolean): { opacity: number; gain: number } {
  const softness = traced ? 1 : softnessOf(scene);
  // A hard contact shadow is dark all over, so it is drawn lighter.
  const weight = 0.3 + 0.7 * softness * softness;
  return {
    opacity: Math.min(scene.shadowIntensity * weight * 0.5, 1),
    gain: 1 / Math.max(softness, 0.3),
  };
}

/** Where a skybox that is laid on the ground was taken, and how far its walls are. */
export function domeOf(
  { skyboxHeight, groundBounds }: Scene,
  framedBounds: Bounds,
): { centre: Vec3; radius: number } | undefined {
  const ground = groundBounds ?? framedBounds;
  if (!(skyboxHeight > 0) || isEmpty(ground)) return undefined;
  const [x, , z] = centerOf(ground);
  const radius = DOME_SCALE * Math.max(Math.hypot(...sizeOf(ground)) / 2, skyboxHeight);
  return { centre: [x, ground.min[1] + skyboxHeight, z], radius };
}
