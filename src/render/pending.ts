import type { Pipeline } from '../gpu/pipelines.js';

/** The compiles, imports and uploads that a frame has to wait for. */
export class Pending {
  readonly #work = new Set<Promise<unknown>>();
  readonly #waiters: (() => void)[] = [];

  constructor(
    private readonly onDone: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get busy(): boolean {
    return this.#work.size > 0;
  }

  /** `quiet` is for work that leads to no further work: `onDone` hears of it only if it ends last. */
  add(work: Promise<unknown> | undefined, quiet = false): void {
    if (!work || this.#work.has(work)) return;
    this.#work.add(work);
    work.then(
      () => this.#end(work, () => (quiet && this.busy) || this.onDone()),
      (error) => this.#end(work, () => this.onError(error)),
    );
  }

  pipeline<Kind>(pipeline: Pipeline<Kind>): Pipeline<Kind> {
    if (!pipeline.value) this.add(pipeline.ready, true);
    return pipeline;
  }

  /** Stops waiting, say for a stalled texture that has left the scene. */
  clear(): void {
    this.#work.clear();
    this.#wake();
  }

  /** Resolves when any one piece has ended, since its end may let more work start. */
  progress(): Promise<void> {
    return new Promise((resolve) => (this.busy ? this.#waiters.push(resolve) : resolve()));
  }

  #end(work: Promise<unknown>, report: () => void): void {
    if (!this.#work.delete(work)) return;
    report();
    this.#wake();
  }

  #wake(): void {
    for (const resolve of this.#waiters.splice(0)) resolve();
  }
}
