/** What each unit is worth. The empty name stands for a bare number. */
export type Units = Record<string, number>;

const DEGREE = Math.PI / 180;

export const UNITLESS: Units = { '': 1 };
/** To metres. */
export const LENGTH: Units = { '': 1, m: 1, cm: 0.01, mm: 0.001 };
/** To radians, with a bare number in degrees. */
export const ANGLE: Units = { '': DEGREE, deg: DEGREE, rad: 1, turn: 2 * Math.PI };
/** To radians, with a bare number in radians. */
export const RADIANS: Units = { ...ANGLE, '': 1 };

const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(m|cm|mm|deg|rad|turn|)$/;

/** One finite number with one of `units`, or undefined. */
export function parseQuantity(text: string, units: Units = UNITLESS): number | undefined {
  const match = QUANTITY.exec(text.trim().toLowerCase());
  const value = match ? Number(match[1]) * units[match[2]] : NaN;
  // The GPU holds single precision, where a larger number would become infinite.
  return Number.isFinite(Math.fround(value)) ? value : undefined;
}

/** Quantities split by spaces or commas; undefined if there is none or any is bad. */
export function parseQuantities(text: string, units: Units = UNITLESS): number[] | undefined {
  const values = text.match(/[^\s,]+/g)?.map((word) => parseQuantity(word, units));
  return values?.includes(undefined) ? undefined : (values as number[] | undefined);
}
