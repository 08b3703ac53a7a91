import type { Sliced } from './sliced.js';

const SLICE_MILLISECONDS = 20;

/** Gives the page a turn. A message, unlike a timer, is not throttled in a background tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Keeps long work from blocking the page: `if (slicer.due) await slicer.pause();` */
export class TimeSlicer {
  #sliceStart = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  get due(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MILLISECONDS;
  }

  async pause(): Promise<void> {
    await nextTask();
    this.signal?.throwIfAborted();
    this.#sliceStart = performance.now();
  }

  async run<Result>(work: Sliced<Result>): Promise<Result> {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
      if (this.due) await this.pause();
    }
  }
}
