import { sleep } from './frame-loop.js';
import type { ViewerStage } from './viewer-stage.js';

/** What stands in for the picture: the poster before it, and the fallback when it fails. */
export class Poster {
  readonly #stage: ViewerStage;
  /** Whether the page has been told that the poster is gone. */
  #dismissed = false;
  #dismissalAsked = false;
  #announcedVisible = false;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.on('state', () => this.#refresh());
    stage.watch(['reveal'], () => stage.loaded && this.afterLoad());
  }

  get modelIsVisible(): boolean {
    return this.#stage.loaded && this.#open;
  }

  /** The last picture stays up while the next model loads, so that makes no `model-visibility`. */
  get #open(): boolean {
    const { onScreen, error } = this.#stage;
    return onScreen && !error && this.#dismissed;
  }

  /** Returns whether the model has yet to load. */
  dismiss(): boolean {
    this.#dismissalAsked = true;
    if (this.#stage.loaded) this.afterLoad();
    return !this.#stage.loaded;
  }

  show(): void {
    this.#dismissed = this.#dismissalAsked = false;
    this.#stage.set({ uncovered: false });
  }

  /** Shows the first picture at once, though `load` waits for more. */
  afterPicture(): void {
    if (this.#dismissalAsked || this.#stage.values.reveal === 'auto') {
      this.#stage.set({ uncovered: true });
    }
  }

  afterLoad(): void {
    this.afterPicture();
    this.#dismissalAsked = false;
    if (this.#dismissed || !this.#stage.uncovered) return;
    this.#dismissed = true;
    this.#refresh();
    this.#stage.emit('poster-dismissed');
  }

  #refresh(): void {
    const stage = this.#stage;
    const { tree, values, error } = stage;
    const { alt, poster, a11y, cameraControls } = values;
    const name = alt || '3D model';
    const advice = a11y['interaction-prompt'] ?? 'Drag it, or use the arrow keys, to look around.';
    const usable = cameraControls && !error;
    tree.view.setAttribute('aria-label', usable ? `${name.replace(/\.$/, '')}. ${advice}` : name);
    if (usable) tree.view.tabIndex = 0;
    else tree.view.removeAttribute('tabindex');
    tree.container.classList.toggle('uncovered', stage.uncovered && !error);
    tree.posterImage.hidden = !poster;
    if (poster && tree.posterImage.getAttribute('src') !== poster) tree.posterImage.src = poster;
    tree.fallback.hidden = !error;
    const message = error ? `${alt ?? ''}\n${error.message}`.trim() : '';
    if (tree.message.textContent !== message) tree.message.textContent = message;
    if (this.#open !== this.#announcedVisible) {
      stage.track(sleep().then(() => this.#announce()));
    }
  }

  #announce(): void {
    const visible = this.#open;
    if (visible === this.#announcedVisible) return;
    this.#announcedVisible = visible;
    this.#stage.emit('model-visibility', { visible });
  }
}
