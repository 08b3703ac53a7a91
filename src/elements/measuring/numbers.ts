import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import type { Stage } from '../stage.js';

const LENGTH_UNITS = {
  m: ['meter', 1],
  cm: ['centimeter', 0.01],
  mm: ['millimeter', 0.001],
  in: ['inch', 0.0254],
  ft: ['foot', 0.3048],
} as const;

const DIGITS = 4;

const formats = new Map<string, Intl.NumberFormat>();

function localesOf(element: Element): string[] {
  try {
    return Intl.getCanonicalLocales(element.closest('[lang]')?.getAttribute('lang') ?? []);
  } catch {
    // A page's `lang` is any text.
    return [];
  }
}

/** In the language of the page around the element. */
function format(element: Element, value: number, unit: string, decimals: number): string {
  const locales = localesOf(element);
  const key = `${locales} ${unit} ${decimals}`;
  if (!formats.has(key)) {
    const unitDisplay = unit === 'degree' ? 'narrow' : 'short';
    const options = { style: 'unit', unit, unitDisplay, maximumFractionDigits: decimals } as const;
    formats.set(key, new Intl.NumberFormat(locales, options));
  }
  return formats.get(key)!.format(value);
}

/** Lengths that are shown together take their unit from the `longest`. */
export function lengthText({ host, values }: Stage, metres: number, longest = metres): string {
  const { displayUnits, units } = values;
  const usual = units === 'in' || units === 'ft' ? units : longest < 1 - 1e-6 ? 'mm' : 'm';
  const [unit, size] = LENGTH_UNITS[displayUnits === 'auto' ? usual : displayUnits];
  const decimals = DIGITS - 1 - Math.floor(Math.log10(metres / size));
  return format(host, metres / size, unit, Math.min(Math.max(decimals, 0), 6));
}

/** In degrees. */
export function angleAt([from, via, to]: Vec3[]): number {
  const [a, b] = [from, to].map((point) => vec3.subtract([0, 0, 0], point, via));
  return (vec3.angle(a, b) * 180) / Math.PI;
}

/** The distance between two points, or the angle at the middle one of three. */
export function readingText(stage: Stage, points: Vec3[]): string {
  if (points.length === 2) return lengthText(stage, vec3.distance(points[0], points[1]));
  return format(stage.host, angleAt(points), 'degree', 1);
}
