// Compares posed meshes with what OpenUSD says of them. scripts/record-usd.py records that.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { vec3 } from 'gl-matrix';
import { hasTestData, ROOT, TEST_DATA } from '../../../scripts/paths.mjs';
import { Animator } from '../../../src/scene/animation/animator.js';
import { Model } from '../../../src/scene/model.js';
import { copyCountOf, posedPositions } from '../../../src/scene/pose.js';
import { assertNear } from '../../support/model-data.js';
import { loadFromFolder } from './files.js';

const HERE = join(ROOT, 'test/formats/usd');
const recorded = (name) => Object.entries(JSON.parse(readFileSync(join(HERE, 'recorded', name))));

/** Of the model's size. USD blends each transform operation, which a clip follows to a thousandth. */
const [AT_REST, IN_MOTION] = [2e-5, 1e-3];

function verticesByName(model) {
  model.root.update();
  const byName = {};
  const isShown = (node) => !node || (node.visible && isShown(node.parent));
  for (const node of model.nodes.filter(isShown)) {
    for (const part of node.shape?.parts ?? []) {
      const vertices = (byName[node.name] ??= []);
      for (let copy = 0; copy < copyCountOf(node, part); copy++) {
        const positions = posedPositions(node, part, undefined, copy);
        for (let at = 0; at < positions.length; at += 3)
          vertices.push(positions.subarray(at, at + 3));
      }
    }
  }
  return byName;
}

const cornerOf = (vertices, pick) => vertices.reduce((corner, vertex) => pick([], corner, vertex));

async function compare(path, poses) {
  const model = new Model(await loadFromFolder(dirname(path), basename(path)));
  const animator = new Animator(model);
  for (const { seconds, meshes } of poses) {
    if (seconds > 0) animator.currentTime = seconds;
    const ours = verticesByName(model);
    assert.deepEqual(Object.keys(ours).sort(), Object.keys(meshes).sort());
    const size = Math.max(...Object.values(meshes).flatMap(({ bounds }) => bounds.map(Math.abs)));
    const tolerance = size * (seconds > 0 ? IN_MOTION : AT_REST);
    for (const [name, { bounds, vertices }] of Object.entries(meshes)) {
      for (const vertex of vertices) {
        const isThere = ours[name].some((other) => vec3.distance(vertex, other) <= tolerance);
        assert.ok(isThere, `${name} has no vertex at ${vertex} after ${seconds} s`);
      }
      const corners = [vec3.min, vec3.max].flatMap((pick) => cornerOf(ours[name], pick));
      assertNear(corners, bounds, tolerance);
    }
  }
}

for (const [path, poses] of recorded('real-files.json')) {
  test(`${path} is posed as OpenUSD poses it`, { skip: !hasTestData }, () =>
    compare(join(TEST_DATA, 'formats', path), poses),
  );
}

for (const [text, poses] of recorded('samples.json')) {
  for (const name of [text, text.replace('.usda', '.usdc')]) {
    test(`${name} is posed as OpenUSD poses it`, () => compare(join(HERE, 'samples', name), poses));
  }
}
