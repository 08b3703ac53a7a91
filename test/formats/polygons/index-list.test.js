import assert from 'node:assert/strict';
import { it } from 'node:test';
import { IndexList } from '../../../src/formats/polygons/index-list.js';
import { Reading } from '../../../src/formats/reading.js';

const scatter = (i) => Math.imul(i + 1, 0x9e3779b1);
const PATTERNS = [
  () => 7,
  (i) => i * 3,
  (i) => -i,
  (i) => (i * 2 ** 20) | 0,
  ...Array.from({ length: 32 }, (_, shift) => (i) => scatter(i) >> shift),
];

it('an index list gives back integers of any spread, through edits in any order', () => {
  for (const pattern of PATTERNS) {
    const list = new IndexList(new Reading('model', {}));
    const expected = Int32Array.from({ length: 46_000 }, (_, i) => pattern(i));
    expected.forEach((value) => list.push(value));
    for (const edits of [0, 20]) {
      for (let i = 0; i < edits; i++) {
        const at = (scatter(i) >>> 0) % expected.length;
        list.set(at, (expected[at] = i - 1));
      }
      assert.deepEqual(
        expected.map((_, i) => list.get(i)),
        expected,
      );
    }
  }
});
