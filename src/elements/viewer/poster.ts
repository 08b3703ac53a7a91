import { create, windowOf } from './dom.js';
import { sleep } from './frame-loop.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';

function overlapsWindow(element: Element): boolean {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  const { innerWidth, innerHeight } = windowOf(element);
  return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

/** Decides when the poster is fetched, and when the picture takes its place. */
export class Poster {
  /** Absolute, so that it means the same after a move to another document. */
  imageUrl = '';
  imageLoading: 'lazy' | 'eager' = 'lazy';

  readonly #stage: ViewerStage;
  /** Whether the page has been told that the poster is gone. */
  #dismissed = false;
  #dismissalAsked = false;
  #announcedVisible = false;
  /** The `poster` attribute that `imageUrl` was made from. */
  #url = '';
  /** Whether the element's place in the window was measured for this image. That forces layout. */
  #placeChecked = false;
  #failedUrl?: string;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
  }

  update(changed: Changed): void {
    if (changed('reveal') && this.#stage.loaded) this.afterLoad();
  }

  stateChanged(): void {
    const stage = this.#stage;
    this.#chooseImage(!stage.uncovered || !!stage.error);
    if (this.#open !== this.#announcedVisible) stage.track(sleep().then(() => this.#announce()));
  }

  /** Whether there is anything to stand in for the picture. */
  get exists(): boolean {
    const { host, values } = this.#stage;
    const hasImage = values.poster && this.imageUrl !== this.#failedUrl;
    return !!(hasImage || host.querySelector(':scope > [slot=poster]'));
  }

  readonly onImageError = (): void => {
    this.#failedUrl = this.imageUrl;
    this.onSlotChange();
  };

  /** After an error, what is shown depends on `exists`. */
  readonly onSlotChange = (): void => {
    if (this.#stage.error) this.#stage.host.requestUpdate();
  };

  get modelIsVisible(): boolean {
    return this.#stage.loaded && this.#open;
  }

  /** Ignores `loaded`: the last picture stays up during a swap, which fires no `model-visibility`. */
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
    const { values, loaded } = this.#stage;
    if (values.reveal === 'complete' ? loaded : this.#dismissalAsked || values.reveal === 'auto') {
      this.#stage.set({ uncovered: true });
    }
  }

  afterLoad(): void {
    this.afterPicture();
    this.#dismissalAsked = false;
    if (this.#dismissed || !this.#stage.uncovered) return;
    this.#dismissed = true;
    this.stateChanged();
    this.#stage.emit('poster-dismissed');
  }

  /** A lazy image waits for the page's first frame, which is too late for one that is in view. */
  #chooseImage(shown: boolean): void {
    const { host, values, onScreen } = this.#stage;
    const { poster } = values;
    if (!poster) return;
    const isNew = poster !== this.#url;
    if (isNew) this.#placeChecked = false;
    const check = shown && host.isConnected && !this.#placeChecked;
    this.#placeChecked ||= check;
    if (shown && (onScreen || (check && overlapsWindow(host)))) this.imageLoading = 'eager';
    else if (isNew) this.imageLoading = 'lazy';
    if (isNew) this.imageUrl = create('a', { href: (this.#url = poster) }).href;
  }

  #announce(): void {
    const visible = this.#open;
    if (visible === this.#announcedVisible) return;
    this.#announcedVisible = visible;
    this.#stage.emit('model-visibility', { visible });
  }
}
