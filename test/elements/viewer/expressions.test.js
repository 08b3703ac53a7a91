import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { evaluate, ORBIT, POINT } from '../../../src/elements/viewer/expressions.js';

const rounded = (terms) => terms?.map((term) => term && +term.toFixed(6));
const QUARTER = 1.570796;

describe('camera expressions', () => {
  const cases = {
    '90deg 1rad 2m': [QUARTER, 1, 2],
    '0.25turn 90 250cm': [QUARTER, QUARTER, 2.5],
    ' -90DEG, .5rad, 1e3mm ': [-QUARTER, 0.5, 1],
    'auto auto 50%': [undefined, undefined, 5],
    '1rad': [1, undefined, undefined],
    '': [undefined, undefined, undefined],
    '-Infinity 0deg Infinity': [undefined, 0, undefined],
    'calc(1rad + 90deg) calc(2 * (1rad - 0.5rad)) calc(100% - 4m / 2)': [2.570796, 1, 8],
    'calc(45 * 2) calc(calc(1rad)) calc(1m / 0)': [QUARTER, 1, undefined],
  };
  for (const [text, expected] of Object.entries(cases)) {
    it(`reads "${text}"`, () =>
      assert.deepEqual(rounded(evaluate(text, ORBIT, [0, 1, 10])), expected));
  }

  it('refuses what it cannot read', () => {
    const bad = [
      'left',
      '1m',
      '0 0 3deg',
      '0 0 3px',
      '1 2 3 4',
      'calc(1rad',
      'calc(1rad +)',
      ')',
      '1constructor',
      'env(nothing)',
      '('.repeat(50_000),
    ];
    for (const text of bad) assert.equal(evaluate(text, ORBIT), undefined, text.slice(0, 20));
  });

  it('reads the scroll of the element’s window', () => {
    const page = {
      document: { documentElement: { scrollHeight: 3000 } },
      innerHeight: 1000,
      scrollY: 500,
    };
    const host = { ownerDocument: { defaultView: page } };
    const text = 'calc(1m + env(window-scroll-y) * 4m)';
    assert.equal(evaluate(text, POINT, [], host)[0], 2);
    assert.equal(evaluate(text, POINT)[0], 1);
  });
});
