import type { SceneNode, Shape } from '../../scene/node.js';
import type { Instance } from './draw.js';

/** A node as it was last seen. */
interface Entry {
  node: SceneNode;
  structureVersion: number;
  shape: Shape | null;
  instances: Instance[];
  children: Entry[];
}

export interface MirrorEvents {
  /** A node has come with a shape, or got a new one. */
  add(node: SceneNode): Instance[];
  remove(instance: Instance): void;
}

function entryFor(node: SceneNode): Entry {
  return { node, structureVersion: -1, shape: null, instances: [], children: [] };
}

/** Returns the next rank. */
function rankInstances({ instances, children }: Entry, first: number): number {
  let next = first;
  for (const instance of instances) instance.rank = next++;
  for (const child of children) next = rankInstances(child, next);
  return next;
}

/** Tells which shapes and lights have entered and left a tree. It skips branches that are unchanged. */
export class SceneMirror {
  #root?: Entry;
  readonly #lights = new Set<Entry>();

  constructor(private readonly events: MirrorEvents) {}

  get lightNodes(): SceneNode[] {
    return [...this.#lights].map(({ node }) => node);
  }

  isCurrent(root: SceneNode): boolean {
    return this.#root?.node === root && this.#root.structureVersion === root.structureVersion;
  }

  follow(root: SceneNode): void {
    if (this.#root?.node !== root) this.clear();
    this.#follow((this.#root ??= entryFor(root)));
    rankInstances(this.#root, 0);
  }

  clear(): void {
    if (this.#root) this.#remove(this.#root);
    this.#root = undefined;
  }

  #follow(entry: Entry): void {
    const { node } = entry;
    if (entry.structureVersion === node.structureVersion) return;
    entry.structureVersion = node.structureVersion;
    if (node.light) this.#lights.add(entry);
    else this.#lights.delete(entry);
    if (entry.shape !== node.shape) {
      entry.instances.splice(0).forEach(this.events.remove);
      entry.shape = node.shape;
      if (node.shape) entry.instances = this.events.add(node);
    }
    this.#matchChildren(entry);
    for (const child of entry.children) this.#follow(child);
  }

  /** Most changes are one run of children, so the equal ends are left as they are. */
  #matchChildren(entry: Entry): void {
    const [before, now] = [entry.children, entry.node.children];
    const shorter = Math.min(before.length, now.length);
    let head = 0;
    while (head < shorter && before[head].node === now[head]) head++;
    if (head === before.length && head === now.length) return;
    let tail = 0;
    while (head + tail < shorter && before.at(-1 - tail)!.node === now.at(-1 - tail)) tail++;

    const gone = new Map(before.slice(head, before.length - tail).map((it) => [it.node, it]));
    const middle = now.slice(head, now.length - tail).map((node) => {
      const known = gone.get(node);
      gone.delete(node);
      return known ?? entryFor(node);
    });
    entry.children = before.slice(0, head).concat(middle, before.slice(before.length - tail));
    for (const child of gone.values()) this.#remove(child);
  }

  #remove(entry: Entry): void {
    this.#lights.delete(entry);
    entry.instances.forEach(this.events.remove);
    for (const child of entry.children) this.#remove(child);
  }
}
