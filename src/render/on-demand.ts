import type { Frame, Pass } from './frame.js';
import type { Pending } from './pending.js';

/** A pass whose code is fetched when a frame first wants it. */
export class OnDemand<Kind extends Pass> {
  /** Present while it is wanted and its code has arrived. */
  pass?: Kind;
  #Pass?: new (frame: Frame) => Kind;
  #importing?: Promise<unknown>;

  constructor(private readonly load: () => Promise<{ default: new (frame: Frame) => Kind }>) {}

  plan(frame: Frame, pending: Pending, wanted: boolean): void {
    if (!wanted) this.destroy();
    else if (this.#Pass) (this.pass ??= new this.#Pass(frame)).plan(frame, pending);
    else pending.add((this.#importing ??= this.load().then((it) => (this.#Pass = it.default))));
  }

  destroy(): void {
    this.pass?.destroy?.();
    this.pass = undefined;
  }
}
