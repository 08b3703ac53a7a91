// All that the elements know of a renderer. No type of a graphics API appears here.
import type { TaosError, WarningSink } from '../base/errors.js';
import type { Matrix } from '../base/vectors.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Camera } from '../scene/camera.js';
import type { PipelineHint } from '../scene/model-data.js';
import type { Scene } from '../scene/scene.js';
import type { DebugViewName, RenderSettings } from './settings.js';

export { DEBUG_VIEWS, defaultSettings, TONE_MAPPINGS } from './settings.js';
export type { DebugViewName, RenderSettings };

/**
 * `loading`: nothing was drawn; await `prepare()`. `waiting`: nothing was drawn; call again.
 * `refining`: more calls will improve the picture. `settled`: they will not.
 */
export type FrameStatus = 'loading' | 'waiting' | 'refining' | 'settled';

export type BackendName = 'webgpu' | 'webgl';

export interface RenderStats {
  /** Mesh draws in the last frame, over all its passes. */
  draws: number;
  triangles: number;
  /** What the renderer holds now, including what it shares with others. */
  gpuBytes: number;
  framesDrawn: number;
}

/** What a backend reads from its owner, and what it reports. */
export interface BackendClient {
  /** The owner may change any field between frames. */
  settings: RenderSettings;
  /** Something was left out of the picture: `backend-limited` if only another backend can draw it. */
  onWarning: WarningSink;
  /** The scene cannot be drawn. The backend tries again when the scene's structure changes. */
  onError(error: TaosError): void;
  /** Code or an image that the picture went without has arrived, so another frame is due. */
  onChange(): void;
  /** How far a path-traced picture has come, from 0 to 1. */
  onProgress(progress: number): void;
  /** The device or context is lost. Destroy this backend and request another. */
  onLost(): void;
}

/** Draws one element's scene. */
export interface Backend {
  readonly name: BackendName;
  readonly stats: RenderStats;
  /** Starts compiling shaders for a model that is still downloading. */
  warm(hints: readonly PipelineHint[]): void;
  /** Resolves once `render` can draw the scene as it is now. */
  prepare(scene: Scene): Promise<void>;
  /** Draws the next frame at the canvas's size, connecting to the canvas if it is a new one. */
  render(scene: Scene, camera: Camera, canvas: HTMLCanvasElement): FrameStatus;
  /** Waits for the GPU. False if it rejected the last frame, which must then be drawn again. */
  finish(): Promise<boolean>;
  /** Puts the last picture on the canvas, for a backend that may show it by other means. */
  flush?(): void;
  /** The settled picture at any size, with straight alpha. The canvas is left as it is. */
  capture(scene: Scene, camera: Camera, width: number, height: number): Promise<ImageData>;
  /** Fetches a debug view's code and makes the view, hidden. Rejects if it cannot be had. */
  createDebugView(name: DebugViewName, inputs: DebugInputs): Promise<DebugViewHandle>;
  /** Makes this backend the one that a WebXR session shows. Only WebGL can be. @internal */
  openXr?(session: XRSession): Promise<XrDisplay>;
  /** Frees the render targets of a view that is off screen. The next frame makes them again. */
  releaseTargets(): void;
  /** Frees everything and disconnects from the canvas. The client is not called again. */
  destroy(): void;
}

/**
 * Gets the device or context that the page's backends share, and resolves to a function that makes
 * one. It rejects with a `TaosError` where the browser cannot draw, so it is the support check too.
 */
export type RequestBackend = () => Promise<(client: BackendClient) => Backend>;

/** One view of a WebXR frame, in the scene's space and units. @internal */
export interface XrEye {
  view: XRView;
  /** A rotation and a translation. */
  worldMatrix: Matrix;
  /** To WebGL's clip space, as WebXR gives it. */
  projectionMatrix: Matrix;
}

/**
 * Draws to a WebXR session's layer, in one of its frames. Without eyes, it only gets the scene
 * ready. An empty frame would blink, so it draws what it can even while it says `waiting`.
 *
 * @internal
 */
export type XrDisplay = (scene: Scene, eyes: readonly XrEye[]) => FrameStatus;

export interface DebugViewHandle {
  /** A backend shows one debug view at a time. */
  setShown(shown: boolean): void;
  destroy(): void;
}

/** A baked distance field and the box around it, in world space. See shaders/sdf/sample.wgsl. */
export interface DebugField<Texture> extends Bounds {
  /** Made by src/sdf. The elements only pass it on. */
  texture: Texture;
  toGrid: Matrix;
  voxelSize: number;
}

/** What a debug view needs beyond the scene. Its owner changes it in place and raises `version`. */
export interface DebugInputs<Texture = unknown> {
  version: number;
  camera: Camera;
  /** Show a view that reads the field only while there is one. */
  field: DebugField<Texture> | null;
  /** `share` runs from the field's `min` to its `max`. */
  slice: { axis: number; share: number };
}
