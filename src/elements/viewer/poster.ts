import { create, windowOf } from './dom.js';
import { sleep } from './frame-loop.js';
import type { ViewerStage } from './viewer-stage.js';

function overlapsWindow(element: Element): boolean {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  const { innerWidth, innerHeight } = windowOf(element);
  return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

/** What stands in for the picture: the poster before it, and the fallback when it fails. */
export class Poster {
  readonly #stage: ViewerStage;
  /** Whether the page has been told that the poster is gone. */
  #dismissed = false;
  #dismissalAsked = false;
  #announcedVisible = false;
  /** The `poster` that the image has, and whether the element's place was looked at for it. */
  #url = '';
  #placeChecked = false;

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
    const { alt, a11y, cameraControls } = values;
    const name = alt || '3D model';
    const advice = a11y['interaction-prompt'] ?? 'Drag it, or use the arrow keys, to look around.';
    const usable = cameraControls && !error;
    tree.view.setAttribute('aria-label', usable ? `${name.replace(/\.$/, '')}. ${advice}` : name);
    if (usable) tree.view.tabIndex = 0;
    else tree.view.removeAttribute('tabindex');
    tree.container.classList.toggle('uncovered', stage.uncovered && !error);
    this.#refreshImage(!stage.uncovered || !!error);
    tree.fallback.hidden = !error;
    const message = error ? `${alt ?? ''}\n${error.message}`.trim() : '';
    if (tree.message.textContent !== message) tree.message.textContent = message;
    if (this.#open !== this.#announcedVisible) {
      stage.track(sleep().then(() => this.#announce()));
    }
  }

  /** A lazy image waits for the page's first frame, which is too late for one that is in view. */
  #refreshImage(shown: boolean): void {
    const { host, tree, values, onScreen } = this.#stage;
    const { poster } = values;
    const image = tree.posterImage;
    image.hidden = !poster;
    if (!poster) return;
    const isNew = poster !== this.#url;
    if (isNew) this.#placeChecked = false;
    const check = shown && host.isConnected && !this.#placeChecked;
    this.#placeChecked ||= check;
    if (shown && (onScreen || (check && overlapsWindow(host)))) image.loading = 'eager';
    else if (isNew) image.loading = 'lazy';
    // Made absolute, so that it means the same after a move to another document.
    if (isNew) image.src = create('a', { href: (this.#url = poster) }).href;
  }

  #announce(): void {
    const visible = this.#open;
    if (visible === this.#announcedVisible) return;
    this.#announcedVisible = visible;
    this.#stage.emit('model-visibility', { visible });
  }
}
