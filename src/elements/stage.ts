import type { Warning } from '../base/errors.js';
import type { Vec3 } from '../base/vectors.js';
import type { Camera } from '../scene/camera.js';
import type { Model } from '../scene/model.js';
import type { SceneNode } from '../scene/node.js';
import type { Scene } from '../scene/scene.js';
import type { LoadOptions } from '../formats/load-options.js';
import type { Backend, RenderSettings } from '../render/backend.js';
import type { Values } from './viewer/attributes.js';

/** Runs before a frame is drawn, after the host's animation. Returns true while it keeps changing the picture. */
export type Ticker = (elapsedSeconds: number) => boolean;

/** Listeners run in no set order, after the host's own controllers. */
export type StageEvent =
  /** `model` was replaced or removed. */
  | 'model'
  /** A frame was drawn, with `scene` and `camera` as they are now. */
  | 'frame';

/**
 * What a `<taos-model>` shares with its controllers and child elements.
 *
 * Content never moves for the sake of the view: auto-rotation turns `surroundings`, the camera and
 * the environment the other way. So scene space is the space of the children's attributes.
 */
export interface Stage {
  readonly host: HTMLElement;
  /** The layer in the shadow root that covers the canvas and holds the hotspots' slots. */
  readonly overlay: HTMLElement;
  readonly scene: Scene;
  /** Holds the model and the children. */
  readonly content: SceneNode;
  /** Holds the lights that stay put while the content seems to turn. */
  readonly surroundings: SceneNode;
  readonly camera: Camera;
  readonly settings: RenderSettings;
  /** The host's parsed attributes. */
  readonly values: Values;
  readonly backend: Backend | undefined;
  readonly model: Model | undefined;
  /** The element's content box, in CSS pixels before any transform. */
  readonly width: number;
  readonly height: number;

  /** Asks for a frame. Call it after any change to the scene. */
  invalidate(): void;
  /** Says that a node's `color` or `opacity` has changed, for `looks`, or its `edges`, for `linework`. */
  restyle(what: 'looks' | 'linework'): void;
  /** Writes where `explode` has taken a point on a part. The array stands for that point from then on. */
  carry?(out: Vec3, point: Vec3): void;
  /** Says that the framed content has changed its extent. */
  reframe(): void;
  /** Holds back `whenSettled()` until `work` has ended, however it ends. */
  track(work: Promise<unknown>): void;
  /** Tracks a module that is loaded on demand. If it does not arrive, that is a warning. */
  use<Module, Result>(
    loading: Promise<Module>,
    start: (module: Module) => Result | Promise<Result>,
    /** Ends the tracking early. */
    signal?: AbortSignal,
  ): Promise<Result | undefined>;
  /** Calls `retry` once, when the network is back or someone next turns to the element. */
  retryLater(retry: () => void): void;
  /** Raises a `warning` event and logs it, once for each message. */
  warn(warning: Warning): void;
  /** Resolves when downloads should start: a lazy host puts them off until it is on screen. */
  whenWanted(): Promise<void>;
  /** The host's credentials, headers, URL mapping and limits, for one more download. */
  loadOptions(): LoadOptions;
  /** These two return a function that undoes them. */
  addTicker(ticker: Ticker): () => void;
  on(event: StageEvent, listener: () => void): () => void;
}

/** The key under which a `<taos-model>` holds its stage. It is no part of the public API. */
export const STAGE = Symbol('stage');
