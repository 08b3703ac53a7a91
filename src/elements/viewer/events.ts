import type { ErrorCode, Warning } from '../../base/errors.js';
import type { TaosMeasure } from '../children/elements.js';

export type ChangeSource = 'user-interaction' | 'automatic' | 'none';

export interface ErrorDetail {
  /** `renderfailure` if the model had already loaded. */
  type: 'loadfailure' | 'renderfailure';
  code: ErrorCode;
  message: string;
  sourceError: Error;
}

export interface RenderScaleDetail {
  reportedDpr: number;
  renderedDpr: number;
  minimumDpr: number;
  pixelWidth: number;
  pixelHeight: number;
  reason: string;
}

/** The `detail` of each event of `<taos-model>`. */
export interface EventDetails {
  load: { url: string | null };
  progress: { totalProgress: number; reason: string };
  error: ErrorDetail;
  warning: Warning;
  'before-render': null;
  'poster-dismissed': null;
  'model-visibility': { visible: boolean };
  'camera-change': { source: ChangeSource };
  'interact-stopped': { source: ChangeSource };
  'render-scale': RenderScaleDetail;
  'trace-progress': { progress: number };
  'environment-change': null;
  'variant-applied': null;
  measure: { element: TaosMeasure };
  play: null;
  pause: null;
  loop: { count: number; name: string };
  finished: null;
  'append-animation': null;
  'detach-animation': null;
  'ar-status': { status: 'not-presenting' | 'session-started' | 'object-placed' | 'failed' };
  'ar-tracking': { status: 'tracking' | 'not-tracking' };
  'quick-look-button-tapped': null;
}

export type TaosModelEventMap = Omit<HTMLElementEventMap, keyof EventDetails> & {
  [Type in keyof EventDetails]: CustomEvent<EventDetails[Type]>;
};

type Listener<Type extends keyof TaosModelEventMap> = (event: TaosModelEventMap[Type]) => void;

/** Lets TypeScript know the `detail` of each event. */
export interface TypedEvents {
  addEventListener<Type extends keyof TaosModelEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof TaosModelEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | EventListenerOptions,
  ): void;
}
