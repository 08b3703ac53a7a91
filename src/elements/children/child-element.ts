import { nextTask } from '../../base/time-slicer.js';
import { STAGE, type Stage } from '../stage.js';
import {
  attributeNames,
  defineProperties,
  upgradeProperties,
  type AttributeTable,
  type PropertiesOf,
} from '../values/attributes.js';
import { DriverSource, type DriverLoader } from './driver-source.js';
import { applyChanges } from './drivers/updates.js';
import { noteQueuedChange, trackChildChanges } from './pending-changes.js';

/** What has happened to an element since its driver last looked. */
export interface Change {
  moved: boolean;
  /** The names of attributes, and of properties that have none. */
  names: Set<string>;
}

export interface Place {
  stage: Stage | undefined;
  /** The nearest child element above. */
  parent: HTMLElement | undefined;
}

const sources = new WeakMap<object, DriverSource>();
const changes = new Map<HTMLElement, Change>();
/** Elements in another component's light DOM: a change of its slots moves them unannounced. */
const projected = new Set<HTMLElement>();
/** The stages that have changes to come, each with the function that ends its wait. */
const waits = new Map<Stage, () => void>();
let flushing = false;
let flushAgain = false;

/** Looks upward through wrappers, shadow roots and slots. */
export function placeOf(element: HTMLElement): Place {
  let parent: HTMLElement | undefined;
  projected.delete(element);
  for (let node: Node | undefined = element; node && element.isConnected;) {
    const above: Node | undefined = node.parentNode ?? (node as ShadowRoot).host;
    const stage = (above as { [STAGE]?: Stage } | undefined)?.[STAGE];
    if (stage) return { stage, parent };
    if (above && sources.has(above)) parent ??= above as HTMLElement;
    const slot: Node | null = (node as Element).assignedSlot;
    if (slot || !above) projected.add(element);
    node = slot ?? above;
  }
  return { stage: undefined, parent };
}

function holdSettling(stage: Stage | undefined): void {
  if (!stage || waits.has(stage)) return;
  trackChildChanges(stage, new Promise((end) => waits.set(stage, end)));
}

/** Applies what can be applied. A change that waits for code holds back only its own stage. */
async function flush(): Promise<void> {
  flushAgain = true;
  if (flushing) return;
  flushing = true;
  // Lets the script that made one change make the rest.
  await undefined;
  while (flushAgain) {
    flushAgain = false;
    const finished = applyChanges(changes, placeOf, (element) => sources.get(element)!);
    if (finished) continue;
    flushAgain = true;
    await nextTask();
  }
  flushing = false;

  const waiting = new Set([...changes.keys()].map((element) => placeOf(element).stage));
  waiting.forEach(holdSettling);
  for (const [stage, end] of waits) {
    if (waiting.has(stage)) continue;
    waits.delete(stage);
    end();
  }
}

/** Notes that the attribute or property `name` changed; without a name, that the element moved. */
export function noteChange(element: HTMLElement, name?: string): void {
  const change = changes.get(element) ?? { moved: false, names: new Set() };
  changes.set(element, change);
  if (name) change.names.add(name);
  else change.moved = true;
  holdSettling(placeOf(element).stage);
  void flush();
  noteQueuedChange();
}

/** Call it when a `<slot>` inside a `<taos-model>` is given other elements. */
export function noteSlotChange(): void {
  for (const element of [...projected]) noteChange(element);
}

/**
 * The base of a child element. The element only records what happens to it. Its driver, fetched
 * when the first of its kind is connected, takes the changes to the scene a microtask later.
 */
export function childElement<Table extends AttributeTable>(
  table: Table,
  load: DriverLoader,
): new () => HTMLElement & PropertiesOf<Table> {
  const source = new DriverSource(load, flush);
  // A server has no HTMLElement, and importing the package there must not throw.
  class ChildElement extends (globalThis.HTMLElement ?? Object) {
    static observedAttributes = attributeNames(table);

    constructor() {
      super();
      sources.set(this, source);
    }

    connectedCallback(): void {
      // Each new element of its kind gives a failed download another try.
      void source.fetch();
      upgradeProperties(this);
      noteChange(this);
    }

    disconnectedCallback(): void {
      noteChange(this);
    }

    attributeChangedCallback(name: string): void {
      if (this.isConnected || changes.has(this)) noteChange(this, name);
    }
  }
  defineProperties(ChildElement.prototype, table);
  return ChildElement as unknown as new () => HTMLElement & PropertiesOf<Table>;
}
