import type { Gpu } from './gpu.js';

export interface Resource {
  readonly bytes: number;
  destroy(): void;
}

interface Shared {
  resource: Resource;
  users: number;
}

/** One user's share in resources that are reference-counted by key across a device. */
export class Holdings {
  readonly #store: Map<string, Shared>;
  #held = new Map<string, Shared>();

  constructor(gpu: Gpu) {
    this.#store = gpu.keep('shared resources', () => new Map<string, Shared>());
  }

  get bytes(): number {
    let sum = 0;
    for (const { resource } of this.#held.values()) sum += resource.bytes;
    return sum;
  }

  hold<Kind extends Resource>(key: string, create: () => Kind): Kind {
    let shared = this.#store.get(key);
    if (!shared) this.#store.set(key, (shared = { resource: create(), users: 0 }));
    if (!this.#held.has(key)) shared.users++;
    this.#held.set(key, shared);
    return shared.resource as Kind;
  }

  /** Lets go of everything that `holdAgain` does not hold again. */
  renew(holdAgain?: () => void): void {
    const previous = this.#held;
    this.#held = new Map();
    try {
      holdAgain?.();
    } finally {
      for (const [key, shared] of previous) {
        if (--shared.users > 0) continue;
        shared.resource.destroy();
        this.#store.delete(key);
      }
    }
  }
}
