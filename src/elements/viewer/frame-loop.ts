type FrameCallback = (now: number) => void;

/** How long to wait for an animation frame, which never comes in a hidden tab or frame. */
const PATIENCE_MILLISECONDS = 100;

let queued = new Set<FrameCallback>();
let running = new Set<FrameCallback>();
let request = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

function run(now: number): void {
  cancelAnimationFrame(request);
  clearTimeout(timer);
  request = 0;
  timer = undefined;
  const due = queued;
  queued = running;
  running = due;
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

export function sleep(milliseconds = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Resolves once what was drawn so far has been put on screen, which takes the browser two frames. */
export function presented(): Promise<unknown> {
  return new Promise((resolve) => requestFrame(() => requestFrame(resolve, true), true));
}

/** Calls `callback` once in the page's next frame. If `urgent`, a hidden page gets one too. */
export function requestFrame(callback: FrameCallback, urgent: boolean): void {
  queued.add(callback);
  request ||= requestAnimationFrame(run);
  if (urgent) timer ??= setTimeout(() => run(performance.now()), PATIENCE_MILLISECONDS);
}
