import type { WarningSink } from '../../base/errors.js';

/** How one attribute is read. `Shown` is the type of its property. */
export interface AttributeType<Value, Shown = Value> {
  initial: Value;
  /** What the reference and editors say that it takes: a type, or keywords. Text by default. */
  kind?: 'boolean' | 'number' | readonly string[];
  /** Ends the sentence "Expected ...". */
  expected: string;
  /** Gives undefined for bad text. */
  parse(text: string, element: Element): Value | undefined;
  /** The property's value, where that is not the parsed one. */
  show?(text: string | null): Shown;
  /** The attribute's text for a property's value, where `String()` will not do. Null removes it. */
  format?(value: unknown): string | null;
}

/** Keyed by camelCase property name. */
export type AttributeTable = Record<string, AttributeType<unknown, unknown>>;

export type ValuesOf<Table extends AttributeTable> = {
  [Name in keyof Table]: Table[Name]['initial'];
};

export type PropertiesOf<Table extends AttributeTable> = {
  -readonly [Name in keyof Table]: ReturnType<NonNullable<Table[Name]['show']>>;
};

export function attributeNameOf(property: string): string {
  return property.replace(/[A-Z]/g, '-$&').toLowerCase();
}

export function propertyNameOf(attribute: string): string {
  return attribute.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** The list for `observedAttributes`. */
export function attributeNames(table: AttributeTable): string[] {
  return Object.keys(table).map(attributeNameOf);
}

/** Reports an attribute that could not be used. `advice` is a whole sentence. */
export function warnOfValue(
  element: Element,
  attribute: string,
  advice: string,
  warn: WarningSink,
): void {
  const text = element.getAttribute(attribute) ?? '';
  const shown = text.length > 200 ? `${text.slice(0, 200)}…` : text;
  warn({
    code: 'invalid-attribute',
    message: `<${element.localName}> ignores ${attribute}="${shown}". ${advice}`,
  });
}

/** The attribute's value; undefined if it is absent, or bad, which also warns. */
export function parseAttribute<Value>(
  element: Element,
  attribute: string,
  type: AttributeType<Value, unknown>,
  warn?: WarningSink,
): Value | undefined {
  const text = element.getAttribute(attribute);
  if (text === null) return undefined;
  const value = type.parse(text, element);
  if (value === undefined && warn) {
    warnOfValue(element, attribute, `Expected ${type.expected}.`, warn);
  }
  return value;
}

/** The value of the attribute behind the property `name`, or its default. Do not change it. */
export function readAttribute<Table extends AttributeTable, Name extends keyof Table & string>(
  element: Element,
  table: Table,
  name: Name,
  warn?: WarningSink,
): Table[Name]['initial'] {
  return parseAttribute(element, attributeNameOf(name), table[name], warn) ?? table[name].initial;
}

export function initialValues<Table extends AttributeTable>(table: Table): ValuesOf<Table> {
  const entries = Object.entries(table).map(([name, type]) => [name, type.initial]);
  return Object.fromEntries(entries) as ValuesOf<Table>;
}

/**
 * Gives each attribute its property. A property only reads and writes its attribute, so the two
 * cannot disagree, and `attributeChangedCallback` sees every change.
 */
export function defineProperties(prototype: HTMLElement, table: AttributeTable): void {
  for (const [name, type] of Object.entries(table)) {
    const attribute = attributeNameOf(name);
    Object.defineProperty(prototype, name, {
      configurable: true,
      enumerable: true,
      get(this: Element): unknown {
        return type.show
          ? type.show(this.getAttribute(attribute))
          : readAttribute(this, table, name);
      },
      set(this: Element, value: unknown): void {
        const text = value === null || value === undefined ? null : (type.format ?? String)(value);
        if (text === null) this.removeAttribute(attribute);
        else this.setAttribute(attribute, text);
      },
    });
  }
}

/**
 * Passes properties that were set before the element was defined through their setters. Call it in
 * `connectedCallback`: attributes that a constructor sets are not reported to the element.
 */
export function upgradeProperties(element: HTMLElement): void {
  const properties = element as unknown as Record<string, unknown>;
  for (const name of Object.keys(element)) {
    if (!(name in Object.getPrototypeOf(element))) continue;
    const value = properties[name];
    delete properties[name];
    properties[name] = value;
  }
}
