import { pageSettings } from './page-settings.js';
import type { ViewerStage } from './viewer-stage.js';

/** Frames slower than this lower the resolution; a display held to 30 Hz must not. */
const SLOW_MILLISECONDS = 45;
const FAST_MILLISECONDS = 25;
/** One step changes the number of pixels by about 1.6 times. */
const STEP = 0.79;
/** From this pixel ratio up, half the resolution still has more pixels than the page. */
const DENSE_RATIO = 2.5;
const NEUTRAL_MILLISECONDS = (SLOW_MILLISECONDS + FAST_MILLISECONDS) / 2;

/** Shades fewer pixels while the picture moves, if frames come slowly or the screen is dense. */
export class AdaptiveResolution {
  readonly #stage: ViewerStage;
  #average = NEUTRAL_MILLISECONDS;
  /** When the last frame of the present motion was drawn. */
  #lastDrawn = 0;
  #announced = 1;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
  }

  /** Call before each frame. */
  follow(pixelRatio: number): void {
    const allowed = pageSettings.minimumRenderScale <= 0.5;
    this.#stage.settings.interleaved = allowed && pixelRatio >= DENSE_RATIO;
  }

  /** Call after each drawn frame. */
  measure(now: number, moving: boolean): void {
    const { settings } = this.#stage;
    let scale = settings.movingScale;
    if (moving && this.#lastDrawn) {
      // One long frame, such as a stall of the page, is not enough to change the scale.
      this.#average += Math.min((now - this.#lastDrawn - this.#average) / 5, 4);
      if (this.#average > SLOW_MILLISECONDS) scale *= STEP;
      else if (this.#average < FAST_MILLISECONDS) scale /= STEP;
      if (scale !== settings.movingScale) this.#average = NEUTRAL_MILLISECONDS;
    }
    this.#lastDrawn = moving ? now : 0;
    const most = settings.interleaved ? 0.5 : 1;
    settings.movingScale = Math.min(Math.max(scale, pageSettings.minimumRenderScale), most);
    this.#announce(moving ? settings.movingScale : 1);
  }

  #announce(scale: number): void {
    if (scale === this.#announced) return;
    this.#announced = scale;
    const { width, height } = this.#stage.tree.canvas;
    this.#stage.emit('render-scale', {
      reportedDpr: devicePixelRatio,
      renderedDpr: devicePixelRatio * scale,
      minimumDpr: devicePixelRatio * pageSettings.minimumRenderScale,
      pixelWidth: Math.ceil(width * scale),
      pixelHeight: Math.ceil(height * scale),
      reason: scale < 1 ? 'GPU throttling' : '',
    });
  }
}
