import type { Bounds } from '../geometry/bounds.js';
import { SceneNode } from './node.js';

/**
 * A panorama of linear radiance, shared by identity: RGBA, top row first, with
 * u = atan2(z, x) / 2π + 0.5.
 */
export interface Panorama {
  width: number;
  height: number;
  data: Float32Array;
}

/** A panorama, or the built-in studio. */
export type EnvironmentSource = Panorama | 'studio';

/** The root node, and the surroundings. Its plain fields may be changed at any time. */
export class Scene extends SceneNode {
  environment: EnvironmentSource | null = 'studio';
  /** Scales the environment and the skybox. */
  environmentIntensity = 1;
  /** Turns the environment and the skybox about +Y, in radians. */
  environmentRotation = 0;

  /** Shown behind everything. Without one, the background is transparent. */
  skybox: EnvironmentSource | null = null;
  /** From 0 to 1. */
  skyboxBlur = 0;
  /** How far above the ground the skybox was taken. Above 0, its floor is laid on the ground. */
  skyboxHeight = 0;

  /** The opacity of the shadow on the ground, which lies under the framed nodes. */
  shadowIntensity = 0;
  /** From 0 to 1. */
  shadowSoftness = 1;
  /** The box that the ground lies under. Without one, the framed nodes' present bounds are used. */
  groundBounds: Bounds | null = null;
  /** @internal Casts that shadow on a wall behind the box instead. Only WebGL does, for WebXR. */
  shadowOnWall = false;
}
