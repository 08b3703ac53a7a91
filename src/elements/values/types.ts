import type { Vec3, Vec4 } from '../../base/vectors.js';
import type { AttributeType } from './attributes.js';
import { parseColor } from './color.js';
import {
  ANGLE,
  LENGTH,
  UNITLESS,
  parseQuantities,
  parseQuantity,
  type Units,
} from './quantities.js';

// The kinds of attribute. A number, a boolean or a keyword is its own property. Whatever has units
// or several parts shows as text, as in model-viewer, and may be set as a number or an array too.

const isOn = (text: string): boolean => text.trim().toLowerCase() !== 'false';

/** On by presence, unless its text is "false". */
export const flag: AttributeType<boolean> = {
  initial: false,
  kind: 'boolean',
  expected: '',
  parse: isOn,
  format: (value) => (value === '' || (value && isOn(String(value))) ? '' : null),
};

/** A flag that overrides something, so that being off differs from being absent. */
export const overridingFlag: AttributeType<boolean> = {
  ...flag,
  format: (value) => flag.format!(value) ?? 'false',
};

/** Any text, as it was written. */
export function text<Initial extends string | null | undefined = null>(
  initial: Initial = null as Initial,
): AttributeType<string | Initial> {
  return { initial, expected: '', parse: (value) => value };
}

/** The first keyword is the default. */
export function keyword<const Word extends string>(words: readonly Word[]): AttributeType<Word> {
  return {
    initial: words[0],
    kind: words,
    expected: `one of ${words.join(', ')}`,
    parse: (value) => words.find((word) => word === value.trim().toLowerCase()),
  };
}

function quantity<Initial extends number | null>(
  noun: string,
  units: Units,
  initial: Initial,
  min = -Infinity,
  max = Infinity,
): AttributeType<number | Initial> {
  const range = max < Infinity ? ` from ${min} to ${max}` : ` of at least ${min}`;
  return {
    initial,
    kind: 'number',
    expected: min > -Infinity ? noun + range : noun,
    parse(source) {
      const value = parseQuantity(source, units);
      return value !== undefined && value >= min && value <= max ? value : undefined;
    },
  };
}

export function number(initial: number, min?: number, max?: number): AttributeType<number>;
export function number(initial: null, min?: number, max?: number): AttributeType<number | null>;
export function number(
  initial: number | null,
  min?: number,
  max?: number,
): AttributeType<number | null> {
  return quantity('a number', UNITLESS, initial, min, max);
}

/** In metres, as is its property. Null stands for a default that depends on other attributes. */
export function length(min?: number): AttributeType<number | null> {
  return quantity('a length', LENGTH, null, min);
}

/** A type whose property is its text. The default is `initial` parsed, or else null. */
export function textual<Value>(
  initial: string,
  expected: string,
  parse: (text: string) => Value | undefined,
): AttributeType<Value, string>;
export function textual<Value>(
  initial: null,
  expected: string,
  parse: (text: string, element: Element) => Value | undefined,
): AttributeType<Value | null, string | null>;
export function textual<Value>(
  initial: string | null,
  expected: string,
  parse: (text: string, element: Element) => Value | undefined,
): AttributeType<Value | null, string | null> {
  return {
    initial: initial === null ? null : (parse as (text: string) => Value)(initial),
    expected,
    parse,
    show: (value) => value ?? initial,
  };
}

/** In radians. A bare number is degrees. */
export function angle(initial: string): AttributeType<number, string> {
  return textual(initial, 'an angle', (value) => parseQuantity(value, ANGLE));
}

/** Exactly `count` quantities; with `fill`, one stands for all. */
export function parseVector<Vector extends number[] = Vec3>(
  source: string,
  units: Units = UNITLESS,
  count = 3,
  fill = false,
): Vector | undefined {
  const values = parseQuantities(source, units);
  if (fill && values?.length === 1) return Array<number>(count).fill(values[0]) as Vector;
  return values?.length === count ? (values as Vector) : undefined;
}

export function vector<Vector extends number[] = Vec3>(
  initial: string,
  units: Units = UNITLESS,
  fill = false,
): AttributeType<Vector, string> {
  const count = initial.split(' ').length;
  return textual(initial, `${fill ? '1 or ' : ''}${count} numbers`, (value) =>
    parseVector<Vector>(value, units, count, fill),
  );
}

/** Linear RGBA. `value` is what the text `initial` comes to. */
export function color(initial: string | null, value: Vec4): AttributeType<Vec4, string | null> {
  return {
    initial: value,
    expected: 'a CSS colour',
    parse: parseColor,
    show: (source) => source ?? initial,
  };
}

/** A flag, or the least angle between two faces at an edge. Its property is a boolean, or that angle's text. */
export const edgeAngle: AttributeType<number | false | null, boolean | string> = {
  initial: null,
  expected: 'nothing, or an angle from 0 to 180 degrees',
  parse(source) {
    if (/^\s*(true|false|edges|)\s*$/i.test(source)) return isOn(source) && Math.PI / 6;
    const value = parseQuantity(source, ANGLE) ?? -1;
    return value >= 0 && value <= Math.PI ? value : undefined;
  },
  show: (source) => source !== null && isOn(source) && (/\d/.test(source) ? source : true),
  format: (value) => (value === true ? '' : String(value)),
};
