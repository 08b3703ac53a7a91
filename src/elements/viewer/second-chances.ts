import type { ReactiveController, ReactiveElement } from 'lit';

/** Events which show that someone is about to use the element. */
const APPROACHES = ['pointerenter', 'pointerdown', 'focusin'];

/** Runs again what failed to download, when the network is back or the element is wanted again. */
export class SecondChances implements ReactiveController {
  readonly #waiting = new Set<() => void>();

  constructor(host: ReactiveElement) {
    host.addController(this);
    for (const type of APPROACHES) host.addEventListener(type, this.#run, { capture: true });
  }

  add(retry: () => void): void {
    this.#waiting.add(retry);
  }

  hostConnected(): void {
    addEventListener('online', this.#run);
    this.#run();
  }

  hostDisconnected(): void {
    removeEventListener('online', this.#run);
  }

  readonly #run = (): void => {
    const due = [...this.#waiting];
    this.#waiting.clear();
    for (const retry of due) retry();
  };
}
