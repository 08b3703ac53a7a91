/** The keys that lead from an object to one of its values. */
export type Path = readonly (string | number)[];

/** Sets one value. Paths end at numbers rather than arrays, which others change in place. */
export type Assign = (path: Path, value: unknown) => void;

/** One element's overrides of one object. It sees the object with the earlier layers applied. */
export interface Layer<Target> {
  writeTo(target: Target, assign: Assign): void;
}

interface Held {
  path: Path;
  value: unknown;
  /** What the file, an animation or a script last gave it. */
  underlying: unknown;
}

type Holder = Record<string | number, unknown>;

function holderOf(target: object, path: Path): Holder | undefined {
  let holder = target as Holder | undefined;
  for (let i = 0; i < path.length - 1; i++) holder = holder?.[path[i]] as Holder | undefined;
  return holder;
}

function put(holder: Holder, key: string | number, value: unknown): void {
  if (value === undefined) delete holder[key];
  else holder[key] = value;
}

/** Sets each number of a vector. */
export function assignEach(assign: Assign, path: Path, values: readonly number[] = []): void {
  values.forEach((value, index) => assign([...path, index], value));
}

/** Writes values into `target` for good. */
export function assigner(target: object): Assign {
  return (path, value) => {
    const holder = holderOf(target, path);
    if (holder) put(holder, path.at(-1)!, value);
  };
}

/** Values laid over an object, which hold against other writers and can be taken back. */
export class Overrides<Target extends object> {
  readonly layers = new Set<Layer<Target>>();
  #held: Held[] = [];

  /** `announce` tells the renderer that the target has changed. */
  constructor(
    private readonly target: Target,
    private readonly announce: (target: Target) => void,
  ) {}

  /** Takes all values back, then applies `layers` in the order given. */
  rebuild(layers: Layer<Target>[]): void {
    const { target } = this;
    const write = assigner(target);
    this.enforce();
    const hadValues = this.#held.length > 0;
    for (const { path, underlying } of this.#held.reverse()) write(path, underlying);

    const held = new Map<string, Held>();
    const assign: Assign = (path, value) => {
      const key = path.join();
      const { underlying } = held.get(key) ?? {
        underlying: holderOf(target, path)?.[path.at(-1)!],
      };
      held.set(key, { path, value, underlying });
      write(path, value);
    };
    for (const layer of layers) layer.writeTo(target, assign);
    this.#held = [...held.values()];
    if (hadValues || held.size > 0) this.announce(target);
  }

  /** Writes again whatever someone else has changed since. */
  enforce(): void {
    let changed = false;
    for (let i = 0; i < this.#held.length; i++) {
      const held = this.#held[i];
      const holder = holderOf(this.target, held.path);
      const key = held.path[held.path.length - 1];
      if (!holder || holder[key] === held.value) continue;
      held.underlying = holder[key];
      put(holder, key, held.value);
      changed = true;
    }
    if (changed) this.announce(this.target);
  }
}
