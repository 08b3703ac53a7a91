import type { WarningSink } from '../base/errors.js';
import type { Vec4 } from '../base/vectors.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Camera } from '../scene/camera.js';
import type { Scene } from '../scene/scene.js';
import type { GpuScene } from './gpu-scene/gpu-scene.js';
import type { Fallback } from './fallback.js';
import type { Lighting } from './lighting/lighting.js';
import type { GBuffer } from './raster/gbuffer.js';
import type { Pending } from './pending.js';
import type { RenderSettings } from './settings.js';
import type { Targets } from './targets.js';
import type { View } from './view.js';

export interface RenderStats {
  /** Mesh draws in the last frame, over all its passes. */
  draws: number;
  triangles: number;
  /** What the renderer holds now, including what it shares with others. */
  gpuBytes: number;
  framesDrawn: number;
}

/** What the passes of one renderer share. The same object serves every frame. */
export interface Frame {
  readonly gpu: Gpu;
  readonly gpuScene: GpuScene;
  readonly fallback: Fallback;
  readonly gbuffer: GBuffer;
  readonly lighting: Lighting;
  readonly targets: Targets;
  readonly view: View;
  readonly warn: WarningSink;
  scene: Scene;
  settings: RenderSettings;
  /** The plane that cuts the content: the debug view's, or else the settings'. */
  section: Vec4 | null;

  // The rest is set only while drawing.
  camera: Camera;
  encoder: GPUCommandEncoder;
  /** The frame is a sample of the picture that will stay. */
  final: boolean;
  /** The part of the picture that is drawn on so far: left, top, right and bottom, from 0 to 1. */
  readonly extent: Vec4;
  draws: number;
  triangles: number;
}

export interface Pass {
  /**
   * Asks for pipelines. Runs when the scene's structure or a setting changes, and again whenever
   * something in `pending` ends. No frame is drawn until all of it has.
   */
  plan(frame: Frame, pending: Pending): void;
  draw(frame: Frame): void;
  /** GPU memory beyond what it takes from `frame.targets`. */
  readonly bytes?: number;
  destroy?(): void;
}
