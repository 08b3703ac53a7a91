/** What owns the resources: a `Gpu`, or a WebGL context. */
export interface Device {
  keep<Value>(key: string, create: () => Value): Value;
  guardMemory?(allocate: () => void): Promise<void>;
}

export interface Resource {
  readonly bytes: number;
  destroy(): void;
}

interface Shared {
  resource: Resource;
  users: number;
  /** Rejects if the GPU had no room for it. */
  allocated: Promise<void>;
}

/** What several scopes hold, counting each resource once. */
export function bytesIn(scopes: ResourceScope[]): number {
  const resources = new Set(scopes.flatMap((scope) => scope.resources));
  return [...resources].reduce((sum, { bytes }) => sum + bytes, 0);
}

/** One user's share in resources that are reference-counted by key across a device. */
export class ResourceScope {
  readonly #store: Map<string, Shared>;
  readonly #watched = new WeakSet<Shared>();
  #held = new Map<string, Shared>();

  /** `onError` hears of a resource that there was no memory for, whoever created it. */
  constructor(
    private readonly gpu: Device,
    private readonly onError?: (error: unknown) => void,
  ) {
    this.#store = gpu.keep('shared resources', () => new Map<string, Shared>());
  }

  get resources(): Resource[] {
    return [...this.#held.values()].map(({ resource }) => resource);
  }

  get bytes(): number {
    return bytesIn([this]);
  }

  hold<Kind extends Resource>(key: string, create: () => Kind): Kind {
    let shared = this.#store.get(key);
    if (!shared) this.#store.set(key, (shared = this.#create(create)));
    if (!this.#held.has(key)) shared.users++;
    if (this.onError && !this.#watched.has(shared)) {
      this.#watched.add(shared);
      shared.allocated.catch(this.onError);
    }
    this.#held.set(key, shared);
    return shared.resource as Kind;
  }

  /** For a resource that takes time to make, and so is looked for first. */
  holdIfPresent<Kind extends Resource>(key: string): Kind | undefined {
    const resource = this.#store.get(key)?.resource as Kind | undefined;
    return resource && this.hold(key, () => resource);
  }

  /** Lets go of everything that `holdAgain` does not hold again. */
  renew<Result>(holdAgain: () => Result): Result {
    const previous = this.#held;
    this.#held = new Map();
    try {
      return holdAgain();
    } finally {
      for (const [key, shared] of previous) this.#letGo(key, shared);
    }
  }

  /** Lets go of one resource that it holds. */
  drop(key: string): void {
    this.#letGo(key, this.#held.get(key)!);
    this.#held.delete(key);
  }

  release(): void {
    this.renew(() => {});
  }

  #letGo(key: string, shared: Shared): void {
    if (--shared.users > 0) return;
    shared.resource.destroy();
    this.#store.delete(key);
  }

  #create(create: () => Resource): Shared {
    let resource!: Resource;
    const allocate = (): void => void (resource = create());
    // Without a listener, the error is left to whatever scope the caller has opened.
    const allocated =
      (this.onError && this.gpu.guardMemory?.(allocate)) ?? Promise.resolve(allocate());
    return { resource, users: 0, allocated };
  }
}
