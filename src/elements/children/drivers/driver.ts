import { SceneNode } from '../../../scene/node.js';
import type { Stage } from '../../stage.js';
import {
  parseAttribute,
  propertyNameOf,
  warnOfValue,
  type AttributeTable,
  type ValuesOf,
} from '../../values/attributes.js';
import type { ModelScope } from './model-scope.js';

/** The values of the attributes that are present and good. */
export type Given<Table extends AttributeTable> = {
  [Name in keyof Table]?: NonNullable<ValuesOf<Table>[Name]>;
};

export type DriverClass = new (element: HTMLElement, stage: Stage) => Driver;

/** Keeps the scene in step with one child element, for as long as that stays on one stage. */
export abstract class Driver<Table extends AttributeTable = AttributeTable> {
  /** The space that the element's children live in. */
  readonly node = new SceneNode();
  parent: Driver | undefined;
  /** Set by an element that has a model of its own. */
  readonly ownScope?: ModelScope;
  protected readonly given: Given<Table> = {};

  constructor(
    readonly element: HTMLElement,
    readonly stage: Stage,
    private readonly table: Table,
  ) {}

  /** Parses the named attributes, and gives the names of their properties. */
  read(attributes: Iterable<string>): Set<string> {
    const changed = new Set<string>();
    for (const attribute of attributes) {
      const name = propertyNameOf(attribute);
      changed.add(name);
      if (!Object.hasOwn(this.table, name)) continue;
      const value = parseAttribute(this.element, attribute, this.table[name], (warning) =>
        this.stage.warn(warning),
      );
      (this.given as Record<string, unknown>)[name] = value;
    }
    return changed;
  }

  /** Takes its place under `parent`, or at the top of the stage. `update` follows. */
  attach(parent: Driver | undefined): void {
    this.parent = parent;
    (parent?.node ?? this.stage.content).add(this.node);
  }

  /** Applies what was read. `changed` has property names, and 'parent' after `attach`. */
  abstract update(changed: Set<string>): void;

  dispose(): void {
    this.node.remove();
  }

  protected warnOf(attribute: string, advice: string): void {
    warnOfValue(this.element, attribute, advice, (warning) => this.stage.warn(warning));
  }
}

/** Whether any of `table`'s attributes is among those that changed. */
export function touches(changed: Set<string>, table: object): boolean {
  for (const name of changed) if (name in table) return true;
  return false;
}
