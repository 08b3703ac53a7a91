import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { RangeAllocator } from '../../src/gpu/range-allocator.js';

test('ranges never overlap, take the holes that fit, and all come back', () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 20 })), {
    maxLength: 200,
  });
  const property = fc.property(steps, (list) => {
    const allocator = new RangeAllocator();
    const places = [];
    const held = [];
    for (const [frees, length] of list) {
      if (frees && held.length > 0) {
        const [[start, size]] = held.splice(length % held.length, 1);
        allocator.free(start, size);
        places.fill('.', start, start + size);
        continue;
      }
      const hadHole = places.join('').replace(/\.+$/, '').includes('.'.repeat(length));
      const { end } = allocator;
      const start = allocator.allocate(length);
      assert.equal(start < end, hadHole);
      for (let at = start; at < start + length; at++) {
        assert.notEqual(places[at], '#');
        places[at] = '#';
      }
      held.push([start, length]);
      assert.equal(allocator.end, places.lastIndexOf('#') + 1);
    }
    for (const [start, size] of held) allocator.free(start, size);
    assert.deepEqual([allocator.end, allocator.used], [0, 0]);
  });
  fc.assert(property, { seed: 1 });
});

test('a range that would pass the capacity is refused, and takes nothing', () => {
  const allocator = new RangeAllocator();
  assert.deepEqual(
    [6, 6, 4].map((length) => allocator.allocate(length, 10)),
    [0, -1, 6],
  );
});
