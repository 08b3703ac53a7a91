/* eslint-disable baseline-js/use-baseline -- only on-screen keyboards give no `code` */
import type { ViewerStage } from '../viewer-stage.js';

export type Action = 'forward' | 'aside' | 'turn' | 'tilt';

/** By `code`, so that the letters are in one place on any keyboard. */
const KEYS = new Map<string, [Action, number]>([
  ['KeyW', ['forward', 1]],
  ['KeyS', ['forward', -1]],
  ['KeyA', ['aside', -1]],
  ['KeyD', ['aside', 1]],
  ['ArrowUp', ['forward', 1]],
  ['ArrowDown', ['forward', -1]],
  ['ArrowLeft', ['turn', 1]],
  ['ArrowRight', ['turn', -1]],
  ['PageUp', ['tilt', 1]],
  ['PageDown', ['tilt', -1]],
]);

/** The briefest press counts for this long. */
const LEAST_SECONDS = 0.15;
/** After a stall, the walker does not leap. */
const MOST_SECONDS = 1;
const RUNNING = 2.5;

/** Counts how long each key is held by the clock, so that the pace does not depend on the frames. */
export class Keys {
  /** Until when each key that is down has been counted, in milliseconds. */
  readonly #held = new Map<string, number>();
  #owed: { [Name in Action]?: number } = {};
  #running = false;

  get active(): boolean {
    return this.#held.size > 0;
  }

  listen({ host, tree, values }: ViewerStage, onPress: () => void, signal: AbortSignal): void {
    // Before the orbit's keys, which leave alone what has been taken.
    const options = { signal, capture: true };
    const down = (event: KeyboardEvent): void => {
      const [target] = event.composedPath();
      this.#running = event.shiftKey;
      if ((target !== tree.view && target !== host) || !values.cameraControls) return;
      if (!KEYS.has(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (this.#held.has(event.code)) return;
      this.#held.set(event.code, event.timeStamp);
      this.#count(event.code, event.timeStamp + LEAST_SECONDS * 1000);
      onPress();
    };
    const up = (event: KeyboardEvent): void => {
      this.#running = event.shiftKey;
      if (this.#held.has(event.code)) this.#count(event.code, event.timeStamp);
      this.#held.delete(event.code);
    };
    host.addEventListener('keydown', down, options);
    host.addEventListener('keyup', up, options);
    host.addEventListener('focusout', () => this.#held.clear(), options);
    signal.addEventListener('abort', () => this.#held.clear());
  }

  /** The seconds of each action since the last call, negative for its other way. */
  take(): { [Name in Action]?: number } {
    for (const code of this.#held.keys()) this.#count(code, performance.now());
    const owed = this.#owed;
    this.#owed = {};
    return owed;
  }

  #count(code: string, until: number): void {
    const seconds = Math.min((until - this.#held.get(code)!) / 1000, MOST_SECONDS);
    if (seconds <= 0) return;
    const [action, way] = KEYS.get(code)!;
    this.#held.set(code, until);
    this.#owed[action] = (this.#owed[action] ?? 0) + way * seconds * (this.#running ? RUNNING : 1);
  }
}
