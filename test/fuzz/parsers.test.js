// A case is fixed by its number. For a long run, or to repeat one case:
//   FUZZ_FIRST=0 FUZZ_CASES=100000 node --import tsx --test test/fuzz/parsers.test.js
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { TaosError } from '../../src/base/errors.js';
import { inputOf } from './mutations.js';
import { LIMITS, TARGETS } from './targets.js';

const FIRST = Number(process.env.FUZZ_FIRST ?? 0);
const CASES = Number(process.env.FUZZ_CASES ?? 1500);
const MAX_GROWTH = 16 * LIMITS.maxDecodedBytes;

function memoryInUse() {
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** `loadModel` gives any exception a code, so one that the reader did not foresee is told by its cause. */
function isForeseen(error) {
  const accidental = error.cause instanceof TypeError || error.cause instanceof RangeError;
  return error instanceof TaosError && error.code !== 'out-of-memory' && !accidental;
}

/** Gives 'loaded', an error code, or a description of a fault that starts with "!". */
async function outcomeOf(target, bytes) {
  const memory = memoryInUse();
  const outcome = await target.run(bytes).then(
    () => 'loaded',
    (error) =>
      isForeseen(error) ? error.code : `! ${(error.cause ?? error).stack.split('\n', 3).join('')}`,
  );
  return memoryInUse() - memory > MAX_GROWTH ? '! it took too much memory' : outcome;
}

for (const [index, target] of TARGETS.entries()) {
  test(`${target.name}: a mutated file loads or gets a typed error`, async (context) => {
    // Lets the report of the targets before get out, so that a hang shows which one it is in.
    await setImmediate();
    for (const seed of target.seeds) await target.run(Buffer.from(seed));
    const counts = {};
    const faults = new Map();
    for (let number = FIRST; number < FIRST + CASES; number++) {
      if (number % TARGETS.length !== index) continue;
      const outcome = await outcomeOf(target, inputOf(number, target));
      if (!outcome.startsWith('!')) counts[outcome] = (counts[outcome] ?? 0) + 1;
      else if (!faults.has(outcome)) faults.set(outcome, `case ${number} ${outcome}`);
    }
    context.diagnostic(JSON.stringify(counts));
    assert.equal(faults.size, 0, [...faults.values()].join('\n'));
  });
}
