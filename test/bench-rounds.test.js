import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { warmUp } from '../bench/measures/frame.mjs';
import { comparisonTable, ratioTable } from '../bench/report.mjs';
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

describe("the benchmark's warm-up", () => {
  /** Each window takes a second. */
  function run(windowAt, seconds) {
    let index = -1;
    return warmUp(() => ({ ...windowAt(++index), end: 1000 * index }), seconds);
  }

  it('waits out a level stretch while workers are busy', async () => {
    const result = await run((i) => ({ ms: i < 10 ? 90 : 5, busy: i < 9 }), 30);
    assert.deepEqual(result, { coldMs: 90, steadyAtMs: 10_000, capped: false });
  });

  it('gives up at its cap, and says so', async () => {
    const result = await run((i) => ({ ms: 100 * 0.8 ** i }), 6);
    assert.deepEqual(result, { coldMs: 100, steadyAtMs: 6000, capped: true });
  });
});

it("judges a case by each named peer's target and by its limits", () => {
  const table = ratioTable(
    { a: { targets: { 'model-viewer': 20 }, limits: { ms: 4, longestTaskMs: 100 } } },
    { a: { taos: { ms: 5, longestTaskMs: 0 }, 'model-viewer': { ms: 105 } } },
  );
  assert.match(table, /20 x model-viewer \(21.0\) met; 4.00 ms missed/);
  assert.match(table, /longest task \| 0.00 .* 100 ms met/);
});
