import type { ReactiveController } from 'lit';
import { nextTask } from '../../base/time-slicer.js';
import { windowOf } from './dom.js';
import type { ViewerStage } from './viewer-stage.js';

/** The longest side of a texture at WebGPU's default limits. */
const MAX_PIXELS = 8192;

/** False also when in doubt: in a frame, in a page that is still being parsed, or half in view. */
function isPlainlyInView(element: Element): boolean {
  const { top, self, document } = windowOf(element);
  if (top !== self || document.hidden || document.readyState === 'loading') return false;
  const { x, y, width, height } = element.getBoundingClientRect();
  const root = element.getRootNode() as Partial<Document>;
  return element.contains(root.elementFromPoint?.(x + width / 2, y + height / 2) ?? null);
}

/** Follows the element's size and whether it is on screen. */
export class Viewport implements ReactiveController {
  pixelWidth = 300;
  pixelHeight = 150;

  readonly #stage: ViewerStage;
  /** Ends all that watches the element in its present window. */
  #watching?: AbortController;
  #observed = false;
  /** The pixels that the browser has snapped the canvas to. */
  #snapped?: ResizeObserverSize;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.host.addController(this);
  }

  hostConnected(): void {
    this.watch();
  }

  /** Observes the element and its present canvas, in its present window. */
  watch(): void {
    const { host, tree } = this.#stage;
    this.#watching?.abort();
    // Observers run in the frames of the window that made them, and know only its viewport.
    const view = windowOf(host);
    const sizes = new view.ResizeObserver((entries) => this.#resized(entries));
    // With a threshold of 0, an element that only touches the window's edge would count as on screen.
    const intersections = new view.IntersectionObserver(
      (entries) => {
        if (signal.aborted) return;
        this.#observed = true;
        this.#stage.set({ onScreen: entries.at(-1)!.isIntersecting });
      },
      { threshold: 1e-5 },
    );
    const { signal } = (this.#watching = new AbortController());
    signal.onabort = () => [sizes, intersections].forEach((observer) => observer.disconnect());
    intersections.observe(host);
    sizes.observe(host);
    try {
      sizes.observe(tree.canvas, { box: 'device-pixel-content-box' });
    } catch {
      // Safari does not know this box; rounding has to do.
    }
    view.addEventListener('resize', () => this.#countPixels(), { signal });
    // A window that closes tells neither its elements nor their observers.
    view.addEventListener('pagehide', ({ persisted }) => persisted || this.hostDisconnected(), {
      signal,
    });
    this.#followPixelRatio(view, signal);
    // Observers wait for the page's first frame, which a browser that has just started is slow to draw.
    void nextTask().then(() => {
      const painted = view.performance.getEntriesByType('paint').length > 0;
      if (painted || this.#observed || !isPlainlyInView(host)) return;
      this.measure();
      this.#stage.set({ onScreen: true });
    });
  }

  hostDisconnected(): void {
    this.#watching?.abort();
    this.#stage.set({ onScreen: false });
  }

  /** Reads the size now, for callers that cannot wait for the observer. */
  measure(): void {
    const { host } = this.#stage;
    const style = getComputedStyle(host);
    const inner = (outer: number, start: string, end: string, known: number): number => {
      const size = outer - parseFloat(start) - parseFloat(end);
      // The client size is rounded, and the observer's is not.
      return Math.abs(size - known) < 1 ? known : size;
    };
    this.#setSize(
      inner(host.clientWidth, style.paddingLeft, style.paddingRight, this.#stage.width),
      inner(host.clientHeight, style.paddingTop, style.paddingBottom, this.#stage.height),
    );
  }

  #followPixelRatio(view: Window, signal: AbortSignal): void {
    const query = view.matchMedia(`(resolution: ${view.devicePixelRatio}dppx)`);
    const follow = (): void => this.#followPixelRatio(view, signal);
    query.addEventListener('change', follow, { signal, once: true });
    this.#countPixels();
  }

  #resized(entries: ResizeObserverEntry[]): void {
    for (const { target, contentRect, devicePixelContentBoxSize } of entries) {
      if (target === this.#stage.host) this.#setSize(contentRect.width, contentRect.height);
      else this.#snapped = devicePixelContentBoxSize?.[0];
    }
    this.#countPixels();
  }

  /** An element without an area keeps its last size, so that it can still take pictures. */
  #setSize(width: number, height: number): void {
    const stage = this.#stage;
    if (!(width > 0 && height > 0)) return;
    const resized = width !== stage.width || height !== stage.height;
    if (resized || !stage.measured) stage.host.requestUpdate();
    Object.assign(stage, { width, height, measured: true });
    if (resized) stage.order.resized();
    this.#countPixels();
  }

  #countPixels(): void {
    const { width, height, host } = this.#stage;
    const { devicePixelRatio } = windowOf(host);
    // eslint-disable-next-line baseline-js/use-baseline -- it may be absent
    const zoom = host.currentCSSZoom ?? 1;
    const ratio = Math.min(devicePixelRatio * zoom, MAX_PIXELS / Math.max(width, height));
    const count = (size: number, snapped = 0): number =>
      Math.min(Math.abs(snapped - size) < 1 ? snapped : Math.round(size), MAX_PIXELS) || 1;
    const pixelWidth = count(width * ratio, this.#snapped?.inlineSize);
    const pixelHeight = count(height * ratio, this.#snapped?.blockSize);
    if (pixelWidth === this.pixelWidth && pixelHeight === this.pixelHeight) return;
    Object.assign(this, { pixelWidth, pixelHeight });
    this.#stage.invalidate();
  }
}
