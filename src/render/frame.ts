import type { WarningSink } from '../base/errors.js';
import type { Vec4 } from '../base/vectors.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Camera } from '../scene/camera.js';
import type { Scene } from '../scene/scene.js';
import type { Section } from '../scene/section.js';
import type { Fallback } from './fallback.js';
import type { GpuScene } from './gpu-scene/gpu-scene.js';
import type { Output } from './output.js';
import type { RenderSettings } from './settings.js';
import type { TargetPool } from './targets.js';
import type { View } from './view.js';

/** What a frame is for. progressive.ts chooses it. */
export type Phase =
  /** Something changed, and this frame shows it. */
  | 'moving'
  /** One of the few jittered samples that are shown while light is traced. */
  | 'interim'
  /** The tracer takes its shading points from an unjittered G-buffer. */
  | 'placing'
  /** The tracer takes one step. */
  | 'tracing'
  /** One jittered sample of the picture that will stay. */
  | 'final'
  /** There is nothing new, but a texture target must be filled all the same. */
  | 'idle';

/** What every pass is told. What one pass hands to another is in resources.ts instead. */
export interface Frame {
  readonly gpu: Gpu;
  readonly gpuScene: GpuScene;
  /** Textures for a pass's own use within the frame. */
  readonly targets: TargetPool;
  readonly view: View;
  readonly output: Output;
  readonly fallback: Fallback;
  readonly warn: WarningSink;
  readonly onProgress: (progress: number) => void;
  scene: Scene;
  settings: RenderSettings;
  /** The planes that cut the content: the debug view's, or else the settings'. */
  section: Section | null;
  /** False while a debug view is drawn in place of the scene. */
  shadesScene: boolean;
  /** Whether some content has reached the screen. */
  shown: boolean;
  /** The picture is taken once and never moves, so it needs no TAA. */
  captured: boolean;
  framesDrawn: number;
  /** How often a change has made the picture start over. */
  restarts: number;

  // The rest is set only while drawing.
  camera: Camera;
  encoder: GPUCommandEncoder;
  phase: Phase;
  /** The last picture is no guide to this one. */
  cut: boolean;
  /** Which sample of a still picture this is, and the share of their average in what is shown. */
  sample: number;
  fade: number;
  /** The part of the picture that is drawn on so far: left, top, right and bottom, from 0 to 1. */
  readonly extent: Vec4;
  draws: number;
  triangles: number;
}
