import type { Pipeline } from '../gpu/pipelines.js';

/** The compiles, imports and uploads that a frame has to wait for. */
export class Pending {
  readonly #work = new Map<Promise<unknown>, Promise<void>>();

  constructor(
    private readonly onDone: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get busy(): boolean {
    return this.#work.size > 0;
  }

  add(work: Promise<unknown> | undefined): void {
    if (!work || this.#work.has(work)) return;
    const ended = work.then(
      () => this.#end(work, this.onDone),
      (error) => this.#end(work, () => this.onError(error)),
    );
    this.#work.set(work, ended);
  }

  pipeline<Kind>(pipeline: Pipeline<Kind>): Pipeline<Kind> {
    if (!pipeline.value) this.add(pipeline.ready);
    return pipeline;
  }

  /** Resolves when any one piece has ended, since its end may let more work start. */
  async progress(): Promise<void> {
    if (this.busy) await Promise.race(this.#work.values());
  }

  /** In one step, so that no frame can find the work gone before its end is reported. */
  #end(work: Promise<unknown>, report: () => void): void {
    this.#work.delete(work);
    report();
  }
}
