import { messageOf } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { STAGE, type Stage } from '../stage.js';
import {
  attributeNames,
  defineProperties,
  upgradeProperties,
  type AttributeTable,
  type PropertiesOf,
} from '../values/attributes.js';
import type { DriverClass } from './drivers/driver.js';
import { noteQueuedChange, trackChildChanges } from './pending-changes.js';

/** Fetches the class that does an element's work. */
type DriverLoader = () => Promise<{ default: DriverClass }>;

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

const loaders = new WeakMap<object, DriverLoader>();
/** A string says why the class could not be fetched. */
const driverClasses = new Map<DriverLoader, DriverClass | string>();
const neededLoaders = new Set<DriverLoader>();
const changes = new Map<HTMLElement, Change>();
/** Elements in another component's light DOM: a change of its slots moves them unannounced. */
const projected = new Set<HTMLElement>();
const waitingStages = new Set<Stage>();
let updates: typeof import('./drivers/updates.js') | undefined;
let flushing: Promise<void> | undefined;

/** Looks upward through wrappers, shadow roots and slots. */
export function placeOf(element: HTMLElement): Place {
  let parent: HTMLElement | undefined;
  projected.delete(element);
  for (let node: Node | undefined = element; node && element.isConnected;) {
    const above: Node | undefined = node.parentNode ?? (node as ShadowRoot).host;
    const stage = (above as { [STAGE]?: Stage } | undefined)?.[STAGE];
    if (stage) return { stage, parent };
    if (above && loaders.has(above)) parent ??= above as HTMLElement;
    const slot: Node | null = (node as Element).assignedSlot;
    if (slot || !above) projected.add(element);
    node = slot ?? above;
  }
  return { stage: undefined, parent };
}

async function flush(): Promise<void> {
  // Lets the script that made one change make the rest.
  await undefined;
  try {
    while (changes.size > 0) {
      if (neededLoaders.size > 0) {
        const classes = [...neededLoaders].map(async (load) => {
          driverClasses.set(load, await load().then((module) => module.default, messageOf));
          neededLoaders.delete(load);
        });
        [updates] = await Promise.all([lazy(() => import('./drivers/updates.js')), ...classes]);
      } else {
        await updates!.applyChanges(changes, placeOf, (element) =>
          driverClasses.get(loaders.get(element)!),
        );
      }
    }
  } catch (error) {
    const message = `The child elements cannot be shown: ${messageOf(error)}`;
    for (const stage of waitingStages) stage.warn({ code: 'network', message });
  }
  waitingStages.clear();
  flushing = undefined;
}

/** Notes that the attribute or property `name` changed; without a name, that the element moved. */
export function noteChange(element: HTMLElement, name?: string): void {
  const load = loaders.get(element)!;
  if (!updates || !driverClasses.has(load)) {
    if (!element.isConnected) return void projected.delete(element);
    neededLoaders.add(load);
  }
  const change = changes.get(element) ?? { moved: false, names: new Set() };
  changes.set(element, change);
  if (name) change.names.add(name);
  else change.moved = true;

  flushing ??= flush();
  noteQueuedChange();
  const { stage } = placeOf(element);
  if (stage && !waitingStages.has(stage)) {
    waitingStages.add(stage);
    trackChildChanges(stage, flushing);
  }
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
  // A server has no HTMLElement, and importing the package there must not throw.
  class ChildElement extends (globalThis.HTMLElement ?? Object) {
    static observedAttributes = attributeNames(table);

    constructor() {
      super();
      loaders.set(this, load);
    }

    connectedCallback(): void {
      // Each new element of its kind gives a failed download another try.
      if (typeof driverClasses.get(load) === 'string') neededLoaders.add(load);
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
