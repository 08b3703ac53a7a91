import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildBvh } from '../../../src/geometry/bvh/build.js';
import { NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE } from '../../../src/geometry/bvh/bvh.js';
import { DynamicBvh } from '../../../src/geometry/bvh/dynamic-bvh.js';
import { randomSource } from '../../support/spatial.js';

const boxAt = (low) => [...low, ...low.map((value) => value + 0.05)].map(Math.fround);

function treeOver(boxes, capacity, maxDepth) {
  const built = buildBvh(new Float32Array(boxes.flat()), { leafSize: 1, maxDepth });
  return new DynamicBvh(built, capacity, maxDepth);
}

/** Checks that each box is exactly that of its children, and returns what the tree holds. */
function survey(links) {
  const bounds = new Float32Array(links.buffer);
  const found = { items: new Map(), depth: 0, areas: [] };
  const visit = (node, depth) => {
    const at = node * NODE_SIZE;
    const box = [0, NODE_MAX].flatMap((corner) => [...bounds.slice(at + corner, at + corner + 3)]);
    const [x, y, z] = [0, 1, 2].map((axis) => box[axis + 3] - box[axis]);
    found.areas.push(x * y + y * z + z * x);
    found.depth = Math.max(found.depth, depth);
    const first = links[at + NODE_FIRST];
    if (links[at + NODE_COUNT] > 0) found.items.set(first, box);
    else {
      const [left, right] = [visit(first, depth + 1), visit(first + 1, depth + 1)];
      const around = left.map((value, i) => (i < 3 ? Math.min : Math.max)(value, right[i]));
      assert.deepEqual(box, around);
    }
    return box;
  };
  visit(0, 1);
  return found;
}

test('a dynamic BVH holds its items through random edits, and names each node that changes', () => {
  const random = randomSource();
  const boxes = new Map(Array.from({ length: 100 }, (_, i) => [i, boxAt(random.vector())]));
  const tree = treeOver([...boxes.values()], 128, 16);
  const copy = tree.links.slice();
  for (let step = 0; step < 600; step++) {
    const item = Math.floor(Math.abs(random()) * 128) % 128;
    if (boxes.delete(item)) assert.ok(tree.remove(item));
    else assert.ok(tree.insert(item, boxes.set(item, boxAt(random.vector())).get(item)));
    assert.ok(tree.touched.size <= 17);
    for (const node of tree.touched) {
      copy.set(tree.links.subarray(node * NODE_SIZE, (node + 1) * NODE_SIZE), node * NODE_SIZE);
    }
    tree.touched.clear();
    if (step % 20) continue;
    const { items, areas } = survey(copy);
    assert.deepEqual(items, boxes);
    assert.ok(Math.abs(tree.looseness - areas.reduce((a, b) => a + b) / areas[0]) < 1e-9);
  }
});

test('a dynamic BVH refuses to grow too deep, or to lose its last item', () => {
  const tree = treeOver([boxAt([0, 0, 0])], 64, 5);
  assert.equal(tree.remove(0), false);
  let count = 1;
  while (tree.insert(count, boxAt([2 ** count, 0, 0]))) count++;
  const { items, depth } = survey(tree.links);
  assert.deepEqual([items.size, depth], [count, 5]);
});
