import { workDone } from '../gpu/queue.js';

/** A frame that has taken this long is from a GPU that cannot keep up. */
const BEHIND_MILLISECONDS = 50;

/** Keeps frames from queueing up on a slow GPU, where they would delay the answer to input. */
export class Pacer {
  /** When the frame that is being timed was submitted. One is timed at a time. */
  #submittedAt?: number;
  #slow = false;

  constructor(private readonly queue: GPUQueue) {}

  get behind(): boolean {
    if (this.#submittedAt === undefined) return false;
    return this.#slow || performance.now() - this.#submittedAt > BEHIND_MILLISECONDS;
  }

  submitted(): void {
    if (this.#submittedAt !== undefined) return;
    this.#submittedAt = performance.now();
    void workDone(this.queue).then(this.#finished);
  }

  readonly #finished = (): void => {
    this.#slow = performance.now() - this.#submittedAt! > BEHIND_MILLISECONDS;
    this.#submittedAt = undefined;
  };
}
