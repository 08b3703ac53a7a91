import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { comparisonTable } from '../bench/report.mjs';
import { combineRounds, orderInRound } from '../bench/rounds.mjs';

const timed = (...times) => combineRounds(times.map((ms) => ({ ms })));

describe("the benchmark's rounds", () => {
  it('run in the order A B B A', () => {
    assert.equal([0, 1, 2, 3].flatMap((n) => orderInRound(['A', 'B'], n)).join(''), 'ABBAABBA');
  });

  it('keep a fault of a later round', () => {
    const result = combineRounds([{ ms: 1 }, { problems: ['late'], error: 'gave up' }]);
    assert.deepEqual([result.problems, result.error], [['late'], 'gave up']);
  });

  it('compare medians, and give the range of the ratios within rounds', () => {
    const table = comparisonTable({ a: { taos: timed(9, 1, 2, 4), baseline: timed(3, 2, 2, 1) } });
    assert.match(table, /3.00 \(1.00 to 9.00\) \| 2.00 \(1.00 to 3.00\) \| 1.50 \(0.50 to 4.00\)/);
  });
});
