import { messageOf } from '../base/errors.js';
import { OwnFileError } from '../base/lazy.js';
import type { Frame } from './frame.js';
import type { PassRow } from './pass-row.js';
import { Pending } from './pending.js';
import type { Resources } from './resources.js';

/** How long frames wait for the code of a pass that they can do without. */
const PATIENCE_MILLISECONDS = 5000;
/** Until code that failed is asked for again. It doubles with each failure. */
const RETRY_MILLISECONDS = 2000;

export interface SlotEvents {
  /** Something that a plan asked for has ended. */
  replan(): void;
  /** The code of a pass that was left out has come after all. */
  lateArrival(): void;
}

/** One row of the pass list in one renderer: its code, its pass and whether either has failed. */
export class PassSlot {
  pass?: InstanceType<NonNullable<PassRow['pass']>>;
  inputs = {} as Resources;
  /** Whether the pass is wanted and has all that it needs. */
  ready = false;
  /** Work that frames do not wait for. */
  readonly background: Pending;
  /** While the pass is left out: when to try it again. */
  retryAt?: number;
  #Pass: PassRow['pass'];
  #loading?: Promise<void>;
  #failures = 0;

  constructor(
    readonly row: PassRow,
    private readonly frame: Frame,
    private readonly events: SlotEvents,
  ) {
    this.#Pass = row.pass;
    this.background = new Pending(events.replan, (error) => this.#leaveOut(error));
  }

  get hasCode(): boolean {
    return this.#Pass !== undefined;
  }

  /** Whether frames go on while its code is fetched. */
  get loadsInBackground(): boolean {
    return this.row.tier === 'refinement' || this.#failures > 0;
  }

  /** Rejects only for an essential pass. */
  load(): Promise<void> {
    return (this.#loading ??= this.#fetch().finally(() => (this.#loading = undefined)));
  }

  plan(inputs: Resources, pending: Pending): Partial<Resources> | void {
    this.inputs = inputs;
    return (this.pass ??= new this.#Pass!(this.frame)).plan(this.frame, inputs, pending);
  }

  drop(): void {
    this.background.clear();
    this.pass?.destroy?.();
    this.pass = this.retryAt = undefined;
    this.ready = false;
  }

  async #fetch(): Promise<void> {
    const arrival = this.row.load!().then((module) => {
      this.#Pass = module.default;
      this.retryAt = undefined;
      if (this.#failures > 0) this.events.lateArrival();
    });
    if (!this.row.tier || this.row.tier === 'essential') return arrival;
    let timer: ReturnType<typeof setTimeout>;
    const overdue = new Promise((_, reject) => {
      const error = new OwnFileError('Its code is slow to arrive.', undefined);
      timer = setTimeout(reject, PATIENCE_MILLISECONDS, error);
    });
    await Promise.race([arrival, overdue]).catch((error) => this.#leaveOut(error));
    clearTimeout(timer!);
  }

  #leaveOut(error: unknown): void {
    // A shader that did not compile would not do so later.
    const pause =
      error instanceof OwnFileError ? RETRY_MILLISECONDS * 2 ** this.#failures : Infinity;
    this.#failures++;
    this.drop();
    this.retryAt = performance.now() + pause;
    this.events.replan();
    const code = this.row.tier === 'refinement' ? 'quality-reduced' : 'network';
    this.frame.warn({ code, message: `Drawing without ${this.row.name}: ${messageOf(error)}` });
  }
}
