import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { ArrayPool } from '../../../src/formats/usd/array-pool.js';

describe('an ArrayPool', () => {
  it('gives zeroed arrays that never overlap, in few buffers', () => {
    const pool = new ArrayPool();
    const kinds = [Uint8Array, Float64Array, Uint16Array, Float32Array];
    const arrays = Array.from({ length: 200 }, (_, index) => {
      const array = pool.make(kinds[index % 4], index * 3);
      assert.equal(array.length, index * 3);
      assert.ok(array.every((value) => value === 0));
      return array.fill(index);
    });
    assert.ok(arrays.every((array, index) => array.every((value) => value === index)));
    assert.ok(new Set(arrays.map(({ buffer }) => buffer)).size < 10);
  });

  it('goes on after its block has moved to another thread', () => {
    const pool = new ArrayPool();
    const { buffer } = pool.make(Int32Array, 4);
    structuredClone(buffer, { transfer: [buffer] });
    assert.equal(pool.make(Int32Array, 4).length, 4);
  });
});
