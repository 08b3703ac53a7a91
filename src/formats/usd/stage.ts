// The composed scene: a tree of prims, each of which answers with its strongest opinion.
import type { Sliced } from '../../base/sliced.js';
import type { Reading } from '../reading.js';
import { Attribute } from './attribute.js';
import type { LayerStacks, Opinion } from './layer-stacks.js';
import {
  asNumber,
  asText,
  composeList,
  fieldOf,
  TimeSamples,
  type ListItem,
  type Value,
} from './layer.js';
import { assetPath, namesOf, splitProperty } from './paths.js';
import {
  Indexer,
  isInherited,
  offsetToStage,
  pathOnStage,
  rootSite,
  sitesInOrder,
  type Site,
} from './prim-index.js';

const [DEF, OVER] = [0, 1];

/** What all the prims of a stage share. */
export interface Stage {
  root: Prim;
  reading: Reading;
  /** The time code of the pose at rest. */
  restTime: number;
  /** The paths that have been looked up. Many prims name the same few. */
  found: Map<string, Prim | undefined>;
}

export class Prim {
  readonly children = new Map<string, Prim>();
  readonly path: string;
  readonly type: string;
  /** Strongest first, and the site of each. */
  readonly #opinions: Opinion[] = [];
  readonly #sites: Site[] = [];

  constructor(
    readonly stage: Stage,
    readonly name: string,
    index: Site,
    readonly parent?: Prim,
  ) {
    this.path = index.path;
    for (const site of sitesInOrder(index)) {
      for (const opinion of site.opinions) {
        this.#opinions.push(opinion);
        this.#sites.push(site);
      }
    }
    this.type = asText(this.metadata('typeName')) ?? '';
  }

  /** False for a class, and for a prim that is only ever overridden. */
  get isDefined(): boolean {
    for (let index = 0; index < this.#opinions.length; index++) {
      const specifier = fieldOf(this.#opinions[index].spec.fields, 'specifier') ?? OVER;
      if (specifier === DEF) return true;
      // What inherits from a class is not a class for that.
      if (specifier !== OVER && !isInherited(this.#sites[index])) return false;
    }
    return false;
  }

  /** The names that weaker layers bring come first. */
  namesOf(kind: 'children' | 'properties'): Iterable<string> {
    const opinions = this.#opinions;
    if (opinions.length === 1) return opinions[0].spec[kind].keys();
    const names = new Set<string>();
    for (let index = opinions.length - 1; index >= 0; index--) {
      for (const name of opinions[index].spec[kind].keys()) names.add(name);
    }
    return names;
  }

  /** The prim's own, or that of a property. */
  metadata(field: string, property?: string): Value | undefined {
    for (const { spec } of this.#opinions) {
      const fields = property ? spec.properties.get(property) : spec.fields;
      const value = fields && fieldOf(fields, field);
      if (value !== undefined && value !== '') return value;
    }
    return undefined;
  }

  hasMetadata(field: string): boolean {
    return this.#opinions.some(({ spec }) => spec.fields.has(field));
  }

  listMetadata(field: string): ListItem[] {
    return composeList(
      this.#opinions,
      ({ spec }) => fieldOf(spec.fields, field),
      (item) => [item, item],
    );
  }

  attribute(name: string): Attribute | undefined {
    const index = this.#winner(name);
    if (index < 0) return undefined;
    const opinion = this.#opinions[index];
    const fields = opinion.spec.properties.get(name)!;
    const samples = fieldOf(fields, 'timeSamples');
    if (!(samples instanceof TimeSamples) || samples.times.length === 0) {
      return new Attribute(() => fieldOf(fields, 'default'));
    }
    if (samples.times.length === 1) return new Attribute(samples.valueAt);
    const { offset, scale } = offsetToStage(this.#sites[index], opinion);
    // Tracks that share their times are sampled together, so they are copied only if they change.
    const isShifted = offset !== 0 || scale !== 1;
    const times = isShifted ? samples.times.map((time) => offset + time * scale) : samples.times;
    return new Attribute(samples.valueAt, times, asText(this.metadata('typeName', name)));
  }

  /** An attribute's value at rest. */
  value(name: string): Value | undefined {
    const index = this.#winner(name);
    if (index < 0) return undefined;
    const fields = this.#opinions[index].spec.properties.get(name)!;
    if (fields.has('timeSamples')) return this.attribute(name)!.at(this.stage.restTime);
    return fieldOf(fields, 'default') ?? undefined;
  }

  number(name: string, fallback: number): number {
    return asNumber(this.value(name)) ?? fallback;
  }

  text(name: string): string | undefined {
    return asText(this.value(name));
  }

  /** From the model's folder, since an asset is relative to the layer that names it. */
  asset(name: string): string | undefined {
    const asset = this.text(name);
    return asset ? assetPath(asset, this.#opinions[this.#winner(name)].layer.path) : undefined;
  }

  /** The paths, on the stage, of a relationship's targets or an attribute's connections. */
  paths(name: string, field: 'targetPaths' | 'connectionPaths' = 'targetPaths'): string[] {
    if (!this.has(name)) return [];
    return composeList(
      [...this.#opinions.keys()],
      (index) => {
        const fields = this.#opinions[index].spec.properties.get(name);
        return fields && fieldOf(fields, field);
      },
      (item, index) => {
        const path = pathOnStage(this.#sites[index], asText(item));
        return path ? [path, path] : undefined;
      },
    );
  }

  /** The prim that a relationship names first. */
  target(name: string): Prim | undefined {
    const [path] = this.paths(name);
    return path ? this.find(path) : undefined;
  }

  /** The prim of a path anywhere on the stage. */
  find(path: string): Prim | undefined {
    const { found, root } = this.stage;
    if (found.has(path)) return found.get(path);
    let prim: Prim | undefined = root;
    for (const name of namesOf(splitProperty(path)[0])) prim = prim?.children.get(name);
    found.set(path, prim);
    return prim;
  }

  has(property: string): boolean {
    for (const { spec } of this.#opinions) if (spec.properties.has(property)) return true;
    return false;
  }

  /** This prim or its nearest ancestor that has a property. */
  nearestWith(property: string): Prim | undefined {
    return this.has(property) ? this : this.parent?.nearestWith(property);
  }

  warn(cause: string, code = 'left-out'): void {
    this.stage.reading.warn(code, cause, this.path.slice(-200));
  }

  /** The strongest opinion that gives an attribute a value, or -1. */
  #winner(name: string): number {
    const opinions = this.#opinions;
    for (let index = 0; index < opinions.length; index++) {
      const fields = opinions[index].spec.properties.get(name);
      if (!fields) continue;
      if (fields.has('spline')) this.warn('animation by splines is not read');
      if (fields.has('default') || fields.has('timeSamples')) return index;
    }
    return -1;
  }
}

/** The stage is whole only if `stacks` wants no more layers afterwards. */
export function* composeStage(stacks: LayerStacks, reading: Reading): Sliced<Stage | undefined> {
  const stack = stacks.stackAt(stacks.root.path);
  if (!stack) return undefined;
  const { fields } = stacks.root.root;
  const restTime = asNumber(fieldOf(fields, 'startTimeCode')) ?? -Infinity;
  const stage = { reading, restTime, found: new Map() } as Stage;
  const top = rootSite(stack);
  stage.root = new Prim(stage, '', top);
  const indexer = new Indexer(stacks, reading);
  const pending: [Prim, Site, number][] = [[stage.root, top, 1]];
  for (let count = 0, next; (next = pending.pop());) {
    const [parent, above, depth] = next;
    if (parent.hasMetadata('clips')) parent.warn('value clips are not read');
    if (parent.hasMetadata('relocates') || parent.hasMetadata('layerRelocates')) {
      parent.warn('relocates are not followed');
    }
    const isInstance = above.children.length > 0 && !!parent.metadata('instanceable');
    for (const name of parent.namesOf('children')) {
      reading.check('maxNodes', ++count);
      reading.check('maxDepth', depth);
      const { gaps } = indexer;
      const index = indexer.childIndex(above, name, isInstance);
      const prim = new Prim(stage, name, index, parent);
      if (count % 64 === 0) yield;
      if (gaps !== indexer.gaps || prim.metadata('active') === 0) continue;
      parent.children.set(name, prim);
      pending.push([prim, index, depth + 1]);
    }
  }
  return stacks.wanted.size === 0 ? stage : undefined;
}
