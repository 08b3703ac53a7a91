import { messageOf } from '../base/errors.js';
import { OwnFileError } from '../base/lazy.js';
import type { Frame } from './frame.js';
import type { PassRow } from './pass-row.js';
import { retryPause, withinPatience } from './patience.js';
import { Pending } from './pending.js';
import type { Resources } from './resources.js';

export interface SlotEvents {
  /** Something that a plan asked for has ended. */
  replan(): void;
  /** A pass that was left out is worth another try, or with `arrived`, its code has come after all. */
  reconsider(arrived: boolean): void;
}

/** One row of the pass list in one renderer: its code, its pass and whether either has failed. */
export class PassSlot {
  pass?: InstanceType<NonNullable<PassRow['pass']>>;
  inputs = {} as Resources;
  /** Whether the pass is wanted and has all that it needs. */
  ready = false;
  /** Whether it has work in the frame that is being drawn. */
  takesPart = false;
  /** Work that frames do not wait for. */
  readonly background: Pending;
  /** Whether frames go on without it, since it has failed. */
  leftOut = false;
  #Pass: PassRow['pass'];
  #loading?: Promise<void>;
  #failures = 0;
  #retryTimer?: ReturnType<typeof setTimeout>;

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
    clearTimeout(this.#retryTimer);
    this.pass = undefined;
    this.ready = this.leftOut = false;
  }

  async #fetch(): Promise<void> {
    const arrival = this.row.load!().then((module) => {
      this.#Pass = module.default;
      if (this.#failures > 0) this.#reconsider(true);
    });
    if (!this.row.tier || this.row.tier === 'essential') return arrival;
    await withinPatience(arrival).catch((error) => this.#leaveOut(error));
  }

  #reconsider(arrived: boolean): void {
    clearTimeout(this.#retryTimer);
    this.leftOut = false;
    this.events.reconsider(arrived);
  }

  #leaveOut(error: unknown): void {
    this.drop();
    this.leftOut = true;
    // A shader that did not compile would not do so later.
    if (error instanceof OwnFileError) {
      const pause = retryPause(this.#failures++);
      this.#retryTimer = setTimeout(() => this.#reconsider(false), pause);
    }
    this.events.replan();
    const code = this.row.tier === 'refinement' ? 'quality-reduced' : 'network';
    this.frame.warn({ code, message: `Drawing without ${this.row.name}: ${messageOf(error)}` });
  }
}
