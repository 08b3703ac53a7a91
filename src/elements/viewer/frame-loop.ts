type FrameCallback = (now: number) => void;

/** How long to wait for an animation frame, which never comes in a hidden tab or frame. */
const PATIENCE_MILLISECONDS = 100;

/** The frames of one window. Each has its own, as one may be hidden while another is seen. */
class FrameLoop {
  /** Stays bound to the document, while the window may go on to another origin. */
  readonly #document: Document;
  /** Turns the window's times into those of the script's own `performance.now()`. */
  readonly #clockOffset: number;
  #queued = new Set<FrameCallback>();
  #running = new Set<FrameCallback>();
  #request = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(view: Window) {
    this.#document = view.document;
    this.#clockOffset = view.performance.timeOrigin - performance.timeOrigin;
  }

  add(callback: FrameCallback, urgent: boolean): void {
    this.#queued.add(callback);
    this.#request ||= this.#document.defaultView?.requestAnimationFrame(this.#onFrame) ?? 0;
    if (urgent) {
      this.#timer ??= setTimeout(() => this.#run(performance.now()), PATIENCE_MILLISECONDS);
    }
  }

  readonly #onFrame = (now: number): void => this.#run(now + this.#clockOffset);

  #run(now: number): void {
    this.#document.defaultView?.cancelAnimationFrame(this.#request);
    clearTimeout(this.#timer);
    this.#request = 0;
    this.#timer = undefined;
    const due = this.#queued;
    this.#queued = this.#running;
    this.#running = due;
    for (const callback of due) {
      try {
        callback(now);
      } catch (error) {
        // One element's fault must not stop the others.
        reportError(error);
      }
    }
    due.clear();
  }
}

/** By document, since a frame keeps its window object when it goes to another page. */
const loops = new WeakMap<Document, FrameLoop>();

export function sleep(milliseconds = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Resolves once what was drawn so far has been put on screen, which takes the browser two frames. */
export function presented(): Promise<unknown> {
  return new Promise((resolve) => requestFrame(() => requestFrame(resolve, true), true));
}

/** Calls `callback` once in the window's next frame. If `urgent`, a hidden one gets a frame too. */
export function requestFrame(
  callback: FrameCallback,
  urgent: boolean,
  view: Window = window,
): void {
  if (!loops.has(view.document)) loops.set(view.document, new FrameLoop(view));
  loops.get(view.document)!.add(callback, urgent);
}
