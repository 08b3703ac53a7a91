import { ANGLE, LENGTH, type Units } from '../values/quantities.js';
import { scrollFractionOf } from './dom.js';

// model-viewer's syntax for camera values: a list of terms, each a quantity, a percentage, `auto`
// or a `calc()` that may read `env(window-scroll-y)`.

/** Undefined stands for `auto`. */
export type Terms = (number | undefined)[];

export const ONE_ANGLE = [ANGLE];
export const ORBIT = [ANGLE, ANGLE, LENGTH];
export const POINT = [LENGTH, LENGTH, LENGTH];

const TOKEN =
  /env\(\s*window-scroll-y\s*\)|calc\(|[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[a-z%]*|[+-]?[a-z]+|[^\s,]/g;
/** Limits are often written as `Infinity`, which model-viewer reads as `auto`. */
const AUTO = /^(auto|[+-]?infinity[a-z]*)$/;

/**
 * One value for each of `kinds`, in radians or metres, or undefined if the text is bad.
 * `wholes` says what 100% is for each term. The scroll is that of `host`'s window, or else 0.
 */
export function evaluate(
  text: string,
  kinds: Units[],
  wholes: number[] = [],
  host?: Element,
): Terms | undefined {
  const tokens: string[] = text.toLowerCase().match(TOKEN) ?? [];
  let bad = tokens.length > 1000;

  const terms = kinds.map((units, index) => {
    let hasUnit = false;

    function factor(): number {
      const token = tokens.shift() ?? '';
      if (token.startsWith('env(')) return host ? scrollFractionOf(host) : 0;
      if (token.endsWith('(') && !bad) {
        const value = sum();
        bad ||= tokens.shift() !== ')';
        return value;
      }
      const unit = /[a-z%]*$/.exec(token)![0];
      const worth = unit === '%' ? (wholes[index] ?? 1) / 100 : unit ? units[unit] : 1;
      const amount = parseFloat(token);
      hasUnit ||= !!unit;
      bad ||= isNaN(amount) || typeof worth !== 'number';
      return amount * worth;
    }

    function product(): number {
      let value = factor();
      while (tokens[0] === '*' || tokens[0] === '/') {
        value = tokens.shift() === '*' ? value * factor() : value / factor();
      }
      return value;
    }

    function sum(): number {
      let value = product();
      while (tokens[0] === '+' || tokens[0] === '-') {
        value = tokens.shift() === '+' ? value + product() : value - product();
      }
      return value;
    }

    if (AUTO.test(tokens[0] ?? 'auto')) return void tokens.shift();
    const value = factor() * (hasUnit ? 1 : units['']);
    return isFinite(value) ? value : undefined;
  });

  return bad || tokens.length ? undefined : terms;
}
