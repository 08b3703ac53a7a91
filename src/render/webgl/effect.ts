import type { BufferGeometry, Material, Mesh, Object3D, Scene as ThreeScene, Texture } from 'three';
import type { Bounds } from '../../geometry/bounds.js';
import type { Scene } from '../../scene/scene.js';
import type { RenderSettings } from '../settings.js';
import type { Context } from './context.js';
import type { Eye } from './eye.js';
import type { Lights } from './lights.js';
import type { Role } from './materials.js';
import type { Mirror } from './mirror.js';

/** What an effect reads. It is one object for a renderer's life. */
export interface Frame {
  context: Context;
  mirror: Mirror;
  lights: Lights;
  scene: Scene;
  /** The meshes, the lights and the effects. */
  threeScene: ThreeScene;
  settings: RenderSettings;
  eye: Eye;
  /** In pixels. */
  width: number;
  height: number;
  /** Left by the section's caps for later effects: a square for each plane, and the counts that tell where it is a cap. */
  caps?: { squares: Mesh<BufferGeometry, Material>[]; crossings: Texture };
}

/** Something drawn with the meshes, in the same call of three's `render`. */
export interface Effect {
  readonly object: Object3D;
  /** In world space, if it reaches beyond the meshes. */
  readonly bounds?: Bounds;
  readonly bytes?: number;
  /** The meshes are drawn in this role instead of shaded, and without other effects. */
  readonly replacesShading?: Role;
  /** Runs before each frame, which waits for the promise, if there is one. */
  sync?(frame: Frame): Promise<unknown> | undefined | void;
  /** Runs before each view is drawn. It may draw to targets of its own. */
  prepare(frame: Frame): void;
  releaseTargets?(): void;
  destroy(): void;
}

export type EffectClass = new (frame: Frame) => Effect;
