import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { mat4, quat, vec3 } from 'gl-matrix';
import { Animator } from '../../../src/scene/animation/animator.js';
import { Model } from '../../../src/scene/model.js';
import { SceneNode } from '../../../src/scene/node.js';
import { assertNear, modelData } from '../../support/model-data.js';

const turn = (seed) => quat.fromEuler([], seed * 37, seed * 11, seed * 23);
/** Its columns are of unit length, so it leaves the scale at 1. */
const SHEAR = [1, 0, 0, 0, 0.6, 0.8, 0, 0, 0, 0, 1, 0, 0, 0.25, 0, 1];
const FLAGS = { visible: 'worldVisible', outlined: 'worldOutlined', framed: 'worldFramed' };
const SECOND = Float32Array.of(0, 1);

function trackOf(index, property, keys, interpolation = 'linear') {
  const target = { kind: 'node', index, property };
  return { target, interpolation, times: SECOND, values: Float32Array.from(keys.flat()) };
}

/** A binary tree, in which node i has the children 2i + 1 and 2i + 2. */
function treeOf(count, ...clips) {
  const nodes = Array.from({ length: count }, (_, i) => ({
    position: [0, 0.5, i / count],
    rotation: turn(i / 7),
    children: [2 * i + 1, 2 * i + 2].filter((child) => child < count),
  }));
  const named = clips.map((tracks, i) => ({ name: `clip ${i}`, duration: 1, tracks }));
  const model = new Model(modelData({ nodes, clips: named }));
  return { model, nodes, animator: new Animator(model) };
}

function inherited(node, flag) {
  if (!node.parent) return node[flag];
  const above = inherited(node.parent, flag);
  return flag === 'outlined' ? above || node[flag] : above && node[flag];
}

test('world values are right after any mix of animation and edits to the tree', () => {
  const COUNT = 40;
  const animated = [...Array(COUNT).keys()].filter((i) => i % 3 !== 2 && i > 0);
  const keysOf = (i) => [turn(i), turn(i + (i % 4))];
  const index = fc.nat(COUNT - 1);
  const edit = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(fc.constant('seek'), fc.nat(99)) },
    { weight: 4, arbitrary: fc.tuple(fc.constant('check')) },
    fc.tuple(fc.constantFrom('move', 'shear', 'remove'), index),
    fc.tuple(fc.constant('adopt'), index, index),
    fc.tuple(fc.constant('toggle'), index, fc.constantFrom(...Object.keys(FLAGS))),
  );
  const agrees = (edits) => {
    const tracks = animated.map((i) => trackOf(i, 'rotation', keysOf(i)));
    const { model, nodes: rests, animator } = treeOf(COUNT, tracks);
    const { nodes } = model;
    // Kept apart from the nodes, since asking a node for its transform changes how it is posed.
    const locals = rests.map(({ position, rotation }) => ({ position, rotation }));
    const seen = new Map();
    const worldOf = (node) => {
      const local = locals[nodes.indexOf(node)];
      if (!local) return mat4.identity([]);
      const own = local.matrix ?? mat4.fromRotationTranslation([], local.rotation, local.position);
      return node.parent ? mat4.multiply([], worldOf(node.parent), own) : own;
    };
    const actions = {
      seek(percent) {
        animator.currentTime = percent / 100;
        for (const i of animated) {
          const rotation = quat.slerp([], ...keysOf(i), percent / 100);
          locals[i] = { position: locals[i].position, rotation };
        }
      },
      move(i) {
        locals[i] = { position: [i, 1, 0], rotation: turn(-i) };
        nodes[i].setPosition([i, 1, 0]).setRotation(turn(-i));
      },
      shear(i) {
        locals[i] = { position: [0, 0.25, 0], matrix: SHEAR };
        nodes[i].setMatrix(SHEAR);
      },
      remove: (i) => nodes[i].remove(),
      adopt(i, child) {
        let above = nodes[i];
        while (above && above !== nodes[child]) above = above.parent;
        if (!above) nodes[i].add(nodes[child]);
      },
      toggle: (i, flag) => (nodes[i][flag] = !nodes[i][flag]),
      check() {
        for (const node of nodes) {
          node.update();
          assertNear(node.worldMatrix, worldOf(node), 1e-3);
          for (const [flag, world] of Object.entries(FLAGS)) {
            assert.equal(node[world], inherited(node, flag), world);
          }
          const now = { matrix: `${node.worldMatrix}`, version: node.version };
          const before = seen.get(node) ?? now;
          assert.ok(now.matrix === before.matrix || now.version > before.version, 'version');
          assert.ok((node.parent ?? node).poseVersion >= node.version, 'poseVersion');
          seen.set(node, now);
        }
      },
    };
    for (const [name, ...args] of [...edits, ['check']]) actions[name](...args);
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 30, maxLength: 60 }), agrees), {
    numRuns: 150,
  });
});

test("a node's arrays follow the animation once they are held", () => {
  const tracks = [0, 9].map((i) => trackOf(i, 'position', [0, 0, 0, 4, 0, 0]));
  const { model, animator } = treeOf(12, tracks);
  animator.currentTime = 0.25;
  const { position } = model.nodes[9];
  assert.deepEqual(position, [1, 0, 0]);
  animator.currentTime = 0.75;
  assert.deepEqual(position, [3, 0, 0]);
});

test('what is attached to a playing joint moves with it, and the rest stays untouched', () => {
  const { model, animator } = treeOf(31, [trackOf(1, 'position', [0, 0, 0, 4, 0, 0])]);
  const show = (time) => {
    animator.currentTime = time;
    model.root.update();
  };
  [0, 0.1, 0.2].forEach(show);
  const { version } = model.nodes[2];
  const held = new SceneNode();
  model.nodes[15].add(held);
  for (const time of [0.3, 0.4, 0.5]) {
    show(time);
    assertNear(held.worldMatrix, model.nodes[15].worldMatrix);
  }
  assert.equal(model.nodes[2].version, version);
});

test('layers give each of many nodes their weighted mean, made up with its rest value', () => {
  const indices = [...Array(150).keys()];
  const tracksOf = (nodes, seed, interpolation) =>
    nodes.flatMap((i) => [
      trackOf(i, 'rotation', [turn(seed * i), turn(seed * i + 0.5)], interpolation),
      trackOf(i, 'position', [seed, 0, 0, seed, i, 0], interpolation),
    ]);
  const even = indices.filter((i) => i % 2 === 0);
  const { model, nodes, animator } = treeOf(
    indices.length,
    tracksOf(indices, 0.1, 'linear'),
    tracksOf(even, 0.2, 'step'),
  );
  animator.append('clip 0', { weight: 0.3, time: 0.25 });
  animator.append('clip 1', { weight: 0.2, time: 0.25 });
  for (const i of indices) {
    const rotation = quat.slerp([], turn(0.1 * i), turn(0.1 * i + 0.5), 0.25);
    const position = [0.1, i / 4, 0];
    const blendIn = (other, share) => {
      quat.slerp(rotation, rotation, other.rotation, share);
      vec3.lerp(position, position, other.position, share);
    };
    if (i % 2 === 0) blendIn({ rotation: turn(0.2 * i), position: [0.2, 0, 0] }, 0.2 / 0.5);
    blendIn(nodes[i], i % 2 === 0 ? 0.5 : 0.7);
    assertNear(model.nodes[i].rotation, rotation);
    assertNear(model.nodes[i].position, position);
  }
});
