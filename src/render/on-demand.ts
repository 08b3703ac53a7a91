import { messageOf } from '../base/errors.js';
import type { Frame, Pass } from './frame.js';
import type { Pending } from './pending.js';

export function warnOfMissing({ warn }: Frame, effect: string, error: unknown): void {
  warn({ code: 'network', message: `Drawing without ${effect}: ${messageOf(error)}` });
}

/** A pass whose code is fetched when a frame first wants it. */
export class OnDemand<Kind extends Pass> {
  /** Present while it is wanted and its code has arrived. */
  pass?: Kind;
  #Pass?: new (frame: Frame) => Kind;
  #importing?: Promise<unknown>;
  #missing = false;

  /** `effect` names a pass that the picture goes on without, if its code cannot be fetched. */
  constructor(
    private readonly load: () => Promise<{ default: new (frame: Frame) => Kind }>,
    private readonly effect?: string,
  ) {}

  plan(frame: Frame, pending: Pending, wanted: boolean): void {
    if (!wanted) this.destroy();
    else if (this.#Pass) (this.pass ??= new this.#Pass(frame)).plan(frame, pending);
    else if (!this.#missing) pending.add((this.#importing ??= this.#import(frame)));
  }

  destroy(): void {
    this.pass?.destroy?.();
    this.pass = undefined;
    this.#missing = false;
  }

  async #import(frame: Frame): Promise<void> {
    try {
      this.#Pass = (await this.load()).default;
    } catch (error) {
      this.#importing = undefined;
      if (!this.effect) throw error;
      this.#missing = true;
      warnOfMissing(frame, this.effect, error);
    }
  }
}
