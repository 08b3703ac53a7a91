// Composition. A prim's index is a tree of the sites that have opinions on it, joined by arcs.
import type { Reading } from '../reading.js';
import {
  chainOffsets,
  NO_OFFSET,
  offsetBetween,
  type LayerStack,
  type LayerStacks,
  type Opinion,
} from './layer-stacks.js';
import {
  asText,
  composeList,
  fieldOf,
  type LayerOffset,
  type PrimSpec,
  type Reference,
} from './layer.js';
import { assetPath, childPath, isWithin, namesOf } from './paths.js';

/** Strongest first. */
const [INHERIT, VARIANT, REFERENCE, PAYLOAD, SPECIALIZE] = [0, 1, 2, 3, 4];
const REFERENCE_FIELDS = [
  ['references', REFERENCE],
  ['payload', PAYLOAD],
] as const;
const CLASS_FIELDS = [
  ['inheritPaths', INHERIT],
  ['specializes', SPECIALIZE],
] as const;
const ARC_FIELDS = [...REFERENCE_FIELDS, ...CLASS_FIELDS].map(([field]) => field);
/** About what a site takes in memory. Counting them stops references that multiply without end. */
const SITE_BYTES = 256;

interface Arc extends LayerOffset {
  kind: number;
  /** The prim that the arc leads to, and the one that it was written on. */
  source: string;
  target: string;
}

/** A path in one layer stack. */
export interface Site {
  stack: LayerStack;
  path: string;
  opinions: Opinion[];
  parent?: Site;
  arc?: Arc;
  /** Strongest first. */
  children: Site[];
  /** The variant sets that have had their turn. */
  chosen?: Set<string>;
}

/** What a path that was written at `site` means at its parent. Nothing, if it is out of reach. */
function pathAbove({ arc, stack, parent }: Site, path: string): string | undefined {
  if (isWithin(path, arc!.source)) return arc!.target + path.slice(arc!.source.length);
  return stack === parent!.stack ? path : undefined;
}

export function pathOnStage(site: Site, path: string | undefined): string | undefined {
  for (; site.parent && path !== undefined; site = site.parent) path = pathAbove(site, path);
  return path;
}

/** Whether a site is the very class that an arc names, and not something inside it. */
export function isInherited({ arc, path }: Site): boolean {
  return arc?.source === path && (arc.kind === INHERIT || arc.kind === SPECIALIZE);
}

export function offsetToStage(site: Site, offset: LayerOffset): LayerOffset {
  for (; site.parent; site = site.parent) offset = chainOffsets(site.arc!, offset);
  return offset;
}

/** Strongest first. What is specialised comes after all else, wherever it is in the tree. */
export function sitesInOrder(root: Site): Site[] {
  if (root.children.length === 0) return [root];
  const sites: Site[] = [];
  const tops = [root];
  const visit = (site: Site): void => {
    sites.push(site);
    for (const child of site.children) {
      if (child.arc!.kind === SPECIALIZE) tops.push(child);
      else visit(child);
    }
  };
  for (const top of tops) visit(top);
  return sites;
}

function narrowed(opinions: Opinion[], pick: (spec: PrimSpec) => PrimSpec | undefined): Opinion[] {
  const found: Opinion[] = [];
  for (const { layer, spec: outer, offset, scale } of opinions) {
    const spec = pick(outer);
    if (spec) found.push({ layer, spec, offset, scale });
  }
  return found;
}

/** Most prims have none. */
function hasArcs({ spec }: Opinion): boolean {
  return !!spec.variants || ARC_FIELDS.some((field) => spec.fields.has(field));
}

function textsOf({ opinions }: Site, field: string): string[] {
  return composeList(
    opinions,
    ({ spec }) => fieldOf(spec.fields, field),
    (item) => (typeof item === 'string' && item ? [item, item] : undefined),
  );
}

/** Of arcs of one kind, those written deeper in the namespace are stronger, then the earlier. */
function attach(parent: Site, site: Site, arc: Arc): void {
  site.parent = parent;
  site.arc = arc;
  const isWeaker = ({ kind, target }: Arc): boolean =>
    kind > arc.kind || (kind === arc.kind && target.length < arc.target.length);
  let at = parent.children.length;
  while (at > 0 && isWeaker(parent.children[at - 1].arc!)) at--;
  parent.children.splice(at, 0, site);
}

export const rootSite = (stack: LayerStack): Site => ({
  stack,
  path: '/',
  opinions: stack,
  children: [],
});

export class Indexer {
  /** Rises whenever an arc leads to a layer that has not come yet. */
  gaps = 0;
  #sites = 0;
  /** The sites whose arcs are being followed. */
  readonly #following: Site[] = [];

  constructor(
    private readonly stacks: LayerStacks,
    private readonly reading: Reading,
  ) {}

  /** The index of a prim's child. Below an instance, only the arcs written on that instance count. */
  childIndex(parent: Site, name: string, isInstance = false): Site {
    if (isInstance) {
      const isOwn = (site: Site): boolean => site.arc!.target === site.parent!.path;
      const shared = (site: Site): Site => ({
        ...site,
        opinions: [],
        children: site.children.map((child) => (isOwn(child) ? child : shared(child))),
      });
      parent = shared(parent);
    }
    const { gaps } = this;
    const index = this.#descend(parent, name);
    if (index.children.length === 0 && !index.opinions.some(hasArcs)) return index;
    this.#followAll(index);
    // A layer that is still to come may choose other variants.
    while (gaps === this.gaps && this.#chooseVariant(index));
    return index;
  }

  #descend(from: Site, name: string): Site {
    this.reading.check('maxDecodedBytes', ++this.#sites * SITE_BYTES);
    const opinions = narrowed(from.opinions, (spec) => spec.children.get(name));
    const { stack, arc } = from;
    const site: Site = { stack, path: childPath(from.path, name), opinions, arc, children: [] };
    for (const above of from.children) {
      const child = this.#descend(above, name);
      if (child.opinions.length + child.children.length === 0) continue;
      child.parent = site;
      site.children.push(child);
    }
    return site;
  }

  #followAll(index: Site): void {
    for (const site of sitesInOrder(index)) this.#follow(site);
  }

  /** Adds the arcs that a site's opinions have, except variants. */
  #follow(site: Site): void {
    this.reading.check('maxDepth', this.#following.push(site) * 4);
    const has = (field: string): boolean =>
      site.opinions.some(({ spec }) => spec.fields.has(field));
    for (const [field, kind] of REFERENCE_FIELDS) {
      if (has(field)) this.#addReferences(site, field, kind);
    }
    for (const [field, kind] of CLASS_FIELDS) {
      if (has(field)) for (const path of textsOf(site, field)) this.#addClass(site, path, kind);
    }
    this.#following.pop();
  }

  #addReferences(site: Site, field: string, kind: number): void {
    const references = composeList(
      site.opinions,
      ({ spec }) => fieldOf(spec.fields, field),
      (item, opinion): [string, [Reference, Opinion]] | undefined => {
        if (typeof item !== 'object' || !(item.asset || item.path)) return undefined;
        const asset = item.asset && assetPath(item.asset, opinion.layer.path);
        return [[asset, item.path, item.offset, item.scale].join(), [{ ...item, asset }, opinion]];
      },
    );
    for (const [reference, opinion] of references) {
      const stack = reference.asset ? this.stacks.stackAt(reference.asset) : site.stack;
      if (!stack) this.gaps++;
      if (!stack?.length) continue;
      const { layer, spec } = stack[0];
      const [first = ''] = spec.children.keys();
      const path = reference.path || (asText(fieldOf(spec.fields, 'defaultPrim')) ?? first);
      const offset = chainOffsets(opinion, offsetBetween(opinion.layer, layer, reference));
      const { gaps } = this;
      const added = this.#addArc(site, stack, path, kind, offset);
      if (added && gaps === this.gaps && !sitesInOrder(added).some((it) => it.opinions.length)) {
        const cause = `it refers to ${`${reference.asset}<${path}>`.slice(0, 200)}, which is not there`;
        this.reading.warn('left-out', cause, site.path);
      }
    }
  }

  /** Each layer stack that refers to this one may have opinions on the class too. */
  #addClass(site: Site, path: string, kind: number): void {
    this.#addArc(site, site.stack, path, kind, NO_OFFSET);
    for (; site.parent; site = site.parent) {
      const { parent, stack } = site;
      path = pathAbove(site, path) ?? path;
      if (parent.stack !== stack) this.#addArc(parent, parent.stack, path, kind, NO_OFFSET);
    }
  }

  #addArc(
    parent: Site,
    stack: LayerStack,
    path: string,
    kind: number,
    { offset, scale }: LayerOffset,
  ): Site | undefined {
    const names = namesOf(path);
    const source = `/${names.join('/')}`;
    const isCycle = (site?: Site): boolean =>
      !!site &&
      ((site.stack === stack && (isWithin(site.path, source) || isWithin(source, site.path))) ||
        isCycle(site.parent));
    if (names.length === 0 || isCycle(parent) || this.#following.some(isCycle)) {
      this.reading.warn('left-out', 'a reference leads nowhere, or back to itself', parent.path);
      return undefined;
    }
    // The prim's ancestors may bring opinions on it. Its own variants wait for the whole index.
    let above = rootSite(stack);
    for (const name of names.slice(0, -1)) above = this.childIndex(above, name);
    const site = this.#descend(above, names.at(-1)!);
    attach(parent, site, { kind, source, target: parent.path, offset, scale });
    this.#followAll(site);
    return site;
  }

  /** Adds the strongest variant that is selected and not yet added. False if there is none. */
  #chooseVariant(index: Site): boolean {
    const sites = sitesInOrder(index);
    for (const site of sites) {
      if (!site.opinions.some(({ spec }) => spec.variants)) continue;
      for (const set of textsOf(site, 'variantSetNames')) {
        const selection = site.chosen?.has(set) ? undefined : selectionOf(sites, set);
        if (selection === undefined) continue;
        (site.chosen ??= new Set()).add(set);
        const { stack, path } = site;
        const opinions = narrowed(site.opinions, (spec) =>
          spec.variants?.get(`${set}=${selection}`),
        );
        const variant: Site = { stack, path, opinions, children: [] };
        attach(site, variant, { kind: VARIANT, source: path, target: path, ...NO_OFFSET });
        this.#follow(variant);
        return true;
      }
    }
    return false;
  }
}

function selectionOf(sites: Site[], set: string): string | undefined {
  for (const { opinions } of sites) {
    for (const { spec } of opinions) {
      const selections = fieldOf(spec.fields, 'variantSelection');
      if (selections instanceof Map && selections.has(set)) return selections.get(set);
    }
  }
  return undefined;
}
