import type { Bindable } from '../gpu/bind-group-cache.js';
import type { BindingKind } from '../gpu/gpu.js';
import type { Bounds } from '../geometry/bounds.js';
import type { ShaderSource } from '../gpu/pipelines.js';
import type { DebugView } from './debug/debug-view.js';
import type { Frame } from './frame.js';
import type { Instance } from './gpu-scene/draw.js';
import type { Feature } from './gpu-scene/material-structure.js';
import type { Ibl } from './lighting/ibl.js';
import type { History } from './post/history.js';
import type { Culling } from './raster/mesh-pass.js';
import type { ColorTargets, Target } from './targets.js';

/**
 * All that passes hand to each other, by the names that passes.ts uses. A pass returns these from
 * `plan`. Their textures and buffers may be replaced between frames, so read those in `draw`.
 */
export interface Resources {
  // The renderer gives these three.
  color: ColorTargets;
  /** Reversed: 0 is the far plane. */
  depth: Target;
  debugView: DebugView;

  culling: Culling;
  ibl: { environment?: Ibl; skybox?: Ibl; dfgLut: GPUTextureView };
  shadowMaps: { shader: ShaderSource; readonly table: GPUBuffer; readonly maps?: GPUTextureView };
  punctualLights: { shader: ShaderSource; bins: LightBinTable };
  lighting: LightBindings;
  gbuffer: GBufferTargets;
  motion: MotionVectors;
  ssao: ShadingPoints;
  tracedLight: TracedLight;
  fragmentPool: FragmentPool;
  history: History;
  /** Defines `toneMap` for shaders/post/tone-mapping.wgsl. */
  toneMapper: ShaderSource;
  /** As in shaders/post/thin-layer.wgsl. */
  thinLayer: { readonly marks: GPUBuffer; readonly sums: GPUBuffer };
}

export type ResourceName = keyof Resources;

/** A pass's inputs: those that it needs, and those that it takes if some pass makes them. */
export type Inputs<Needed extends ResourceName, Optional extends ResourceName = never> = Pick<
  Resources,
  Needed
> &
  Partial<Pick<Resources, Optional>>;

export type Outputs<Made extends ResourceName> = Pick<Resources, Made>;

/** As in shaders/lighting/punctual.wgsl. */
export interface LightBinTable {
  readonly buffer: GPUBuffer;
  /** The length of one bin's mask, and the stretch of the view's axis that the slices cover. */
  readonly words: number;
  readonly start: number;
  readonly depth: number;
}

/** Bind group 3 of the passes that shade, and what shaders/lighting/shade.wgsl needs beside it. */
export interface LightBindings {
  shader: ShaderSource;
  layout: GPUBindGroupLayout;
  bindGroup(): GPUBindGroup;
  /** For a pass that makes a group of its own: the bindings before that of what glass shows. */
  kinds: BindingKind[];
  bindings(): Bindable[];
}

export interface FragmentPool {
  /** Draws the blended surfaces, which span so many pixels, unless they might not fit. Says which. */
  blend(pixels: number, lists: GPUBuffer, precedences: GPUBuffer): boolean;
}

export interface GBufferTargets {
  /** The layers that any opaque material has. With none, there is no second target. */
  layers: Feature[];
  /** Bind group 1 in shaders/raster/gbuffer-reading.wgsl. */
  layout: GPUBindGroupLayout;
  bindGroup(): GPUBindGroup;
  pass(label: string, loadOp: GPULoadOp): GPURenderPassDescriptor;
}

export interface MotionVectors {
  /** Those of the frame so many before this one, if it drew any. See shaders/raster/motion-reading.wgsl. */
  viewAt(age: 0 | 1): GPUTextureView | undefined;
}

/** One surface point for each small block of pixels, as in shaders/lighting/shading-points.wgsl. */
export interface ShadingPoints {
  /** The uniform of shaders/lighting/point-grid.wgsl. */
  readonly grid: GPUBuffer;
  readonly points: GPUTextureView;
}

/** The ground's share of shadow under the true lighting, in the red channel. */
export interface TracedGround {
  view: GPUTextureView;
  /** In world space. u runs along x and v along z, and min and max have the same y. */
  area: Bounds;
}

export interface TracedLight {
  /** What the tracer needs of the next frame of a still picture. */
  nextPhase(frame: Frame): 'idle' | 'placing' | 'tracing' | 'final';
  /** Each is there once it is finished, for as long as it holds. */
  readonly light?: ShadingPoints & { accumulators: GPUBuffer };
  /** As in shaders/tracing/transparent-points.wgsl. */
  readonly transparent?: GPUBuffer;
  readonly ground?: TracedGround;
  /** There while rays can be sent through the scene as it is. */
  readonly bindings?: TraceBindings;
  /** Whether the picture that was just shown is a draft, so that tracing goes on. */
  readonly unfinished?: boolean;
}

/** What rays meet. */
export interface TraceBindings {
  /** Bind groups 0 and 1 of shaders/tracing/integrator.wgsl. */
  groups: GPUBindGroup[];
  lighting: LightBindings;
  /** The row of the TLAS's root. */
  root: number;
  /** How many rays of a round should aim at the environment's bright parts. */
  skyRays: number;
  /** Each instance that rays can meet, once for each copy, with its row counted from that root. */
  items(): Iterable<{ instance: Instance; row: number; box(): number[] }>;
}
