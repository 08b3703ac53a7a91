import { partitionPoint } from '../../base/search.js';
import type { SceneNode, Shape } from '../../scene/node.js';
import type { Instance } from './draw.js';

/** Once more than one child in so many has changed, a look at each is quicker than searches. */
const SEARCH_SHARE = 16;

/** A node as it was last seen. */
interface Entry {
  readonly node: SceneNode;
  readonly addedAt: number;
  structureVersion: number;
  poseVersion: number;
  shape: Shape | null;
  instances: Instance[];
  readonly children: Entry[];
  /** Whether an instance without a skin is, or once was, at or below it. A skeleton has none. */
  placesParts: boolean;
}

export interface MirrorEvents {
  /** A node has come with a shape, or got a new one. */
  add(node: SceneNode): Instance[];
  remove(instance: Instance): void;
  /** The node of an instance without a skin has a new `version`. */
  move(instance: Instance): void;
}

function entryFor(node: SceneNode): Entry {
  return {
    node,
    addedAt: node.addedAt,
    structureVersion: -1,
    poseVersion: -1,
    shape: null,
    instances: [],
    children: [],
    placesParts: false,
  };
}

function childFor({ children }: Entry, { addedAt }: SceneNode): Entry {
  return children[partitionPoint(children.length, (i) => children[i].addedAt < addedAt)];
}

/** Visits at least those children whose `poseVersion` is above `since`, and some of them twice. */
function visitChanged(entry: Entry, since: number, visit: (child: Entry) => void): void {
  let searches = entry.children.length / SEARCH_SHARE;
  let node = entry.node.lastChanged;
  for (; node && node.poseVersion > since; node = node.changedBefore) {
    if (--searches < 0) return entry.children.forEach(visit);
    visit(childFor(entry, node));
  }
}

/** Tells which shapes and lights have entered, left or moved in a tree. It skips all that is unchanged. */
export class SceneMirror {
  #root?: Entry;
  /** The root's `poseVersion` when its structure was last followed or found current. */
  #seen = -1;
  readonly #lights = new Set<Entry>();

  constructor(private readonly events: MirrorEvents) {}

  get lightNodes(): SceneNode[] {
    return [...this.#lights].map(({ node }) => node);
  }

  isCurrent(root: SceneNode): boolean {
    return this.#root?.node === root && this.#root.structureVersion === root.structureVersion;
  }

  /** The tree must be updated. */
  follow(root: SceneNode): void {
    if (this.#root?.node !== root) this.clear();
    this.#follow((this.#root ??= entryFor(root)));
  }

  /** The mirror must be current. */
  followMoves(): void {
    this.#followMoves(this.#root!);
    this.#seen = this.#root!.node.poseVersion;
  }

  clear(): void {
    if (this.#root) this.#remove(this.#root);
    this.#root = undefined;
    this.#seen = -1;
  }

  readonly #follow = (entry: Entry): void => {
    const { node, children } = entry;
    if (entry.structureVersion === node.structureVersion) return;
    const isNew = entry.structureVersion < 0;
    entry.structureVersion = node.structureVersion;
    // What is new is written as it stands, and so has no move to tell of.
    if (isNew) entry.poseVersion = node.poseVersion;
    if (node.light) this.#lights.add(entry);
    else this.#lights.delete(entry);
    if (entry.shape !== node.shape) {
      entry.instances.splice(0).forEach(this.events.remove);
      entry.shape = node.shape;
      if (node.shape) entry.instances = this.events.add(node);
      entry.placesParts ||= entry.instances.some(({ skin }) => !skin);
    }
    if (children.length > 0) this.#dropLeavers(entry);
    if (node.children.length > 0) this.#followChildren(entry);
  };

  /** Children are only ever added last, so those that stayed lead the list, in their old order. */
  #dropLeavers({ node, children }: Entry): void {
    const lastAdded = children.at(-1)!.addedAt;
    const now = node.children;
    const stayed = partitionPoint(now.length, (i) => now[i].addedAt <= lastAdded);
    while (children.length > stayed) {
      // From the end, where a list is the quickest to shorten.
      const matching = partitionPoint(
        stayed,
        (i) => children[children.length - 1 - i].addedAt === now[stayed - 1 - i].addedAt,
      );
      this.#remove(children.splice(children.length - 1 - matching, 1)[0]);
    }
  }

  #followChildren(entry: Entry): void {
    const { node, children } = entry;
    const visit = (child: Entry): void => {
      this.#follow(child);
      entry.placesParts ||= child.placesParts;
    };
    const stayed = children.length;
    for (let i = stayed; i < node.children.length; i++) children.push(entryFor(node.children[i]));
    for (let i = stayed; i < children.length; i++) visit(children[i]);
    if (stayed > 0) visitChanged(entry, this.#seen, visit);
  }

  readonly #followMoves = (entry: Entry): void => {
    if (!entry.placesParts) return;
    const { node, instances, poseVersion: since } = entry;
    entry.poseVersion = node.poseVersion;
    if (entry.poseVersion === since) return;
    for (const instance of instances) {
      if (!instance.skin && instance.version !== node.version) this.events.move(instance);
    }
    visitChanged(entry, since, this.#followMoves);
  };

  #remove(entry: Entry): void {
    this.#lights.delete(entry);
    entry.instances.forEach(this.events.remove);
    for (const child of entry.children) this.#remove(child);
  }
}
