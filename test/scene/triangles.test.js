import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { mat4, vec3 } from 'gl-matrix';
import { box, sphere, unwrap, wireframe } from '../../src/geometry/index.js';
import { createLight } from '../../src/scene/light.js';
import { SceneNode } from '../../src/scene/node.js';
import { posedVertices } from '../../src/scene/pose.js';
import { sceneBvhOf } from '../../src/scene/scene-bvh.js';
import { motionBetween, takeSnapshot } from '../../src/scene/snapshot.js';
import { collectTriangles } from '../../src/scene/triangles.js';
import { groupOf, nodeOf, skinnedNodeOf } from '../support/spatial.js';

const cube = unwrap(box());
const cornerOf = ({ positions, indices }, at) => [
  ...positions.subarray(indices[at] * 3, indices[at] * 3 + 3),
];

/** Positive where the triangles face outward. */
function volumeOf(triangles) {
  let volume = 0;
  for (let at = 0; at < triangles.indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => cornerOf(triangles, at + k));
    volume += vec3.dot(a, vec3.cross([], b, c)) / 6;
  }
  return volume;
}

describe('collectTriangles', () => {
  it('rewinds mirrored nodes, instances and skins, and leaves out what is not seen', async () => {
    const instances = Float32Array.of(...mat4.create(), ...mat4.fromScaling([], [1, -3, 1]));
    const skinned = skinnedNodeOf(cube);
    skinned.children[0].setScale([-5, 1, 1]);
    const root = groupOf(
      nodeOf(cube).setScale([-2, 1, 1]),
      nodeOf(cube, { instances }),
      skinned,
      Object.assign(nodeOf(cube), { visible: false }),
      Object.assign(nodeOf(cube), { framed: false }),
      nodeOf(cube).setScale([0, 0, 0]),
      nodeOf(wireframe(cube)),
    );
    const triangles = await collectTriangles(takeSnapshot(root, true));
    assert.equal(triangles.indices.length, 4 * 36);
    assert.ok(Math.abs(volumeOf(triangles) - (2 + 1 + 3 + 5)) < 1e-5);
  });

  it('keeps each part’s triangles in order, far from the origin and across batches', async () => {
    const dense = unwrap(sphere(1, 128, 80));
    const sparse = { ...dense, indices: dense.indices.slice(3000, 3030) };
    const instances = Float32Array.of(...mat4.create(), ...mat4.fromScaling([], [-1, 2, 1]));
    const root = groupOf(nodeOf(sparse), nodeOf(cube, { instances }), nodeOf(dense));
    const triangles = await collectTriangles(takeSnapshot(root.setPosition([4e6, 0, 0])));
    assert.equal(triangles.positions.length, dense.attributes.position.length + (30 + 48) * 3);
    triangles.snapshot.forEach(({ node, part, instances }, place) => {
      const { indices } = part.mesh;
      for (let copy = 0; copy < (instances ? 2 : 1); copy++) {
        const first = triangles.firstTriangles[place] * 3 + copy * indices.length;
        // The second instance is mirrored, so two corners of each triangle change places.
        const turn = copy ? [0, 1, -1] : [0, 0, 0];
        posedVertices(node, part, [...indices], copy).forEach((expected, corner) => {
          const actual = cornerOf(triangles, first + corner + turn[corner % 3]);
          assert.ok(vec3.distance(vec3.add([], actual, triangles.origin), expected) < 1e-6);
        });
      }
    });
  });

  it('keeps the pose of the snapshot while the scene moves on', async () => {
    const node = nodeOf(cube);
    const collecting = collectTriangles(takeSnapshot(node), [0, 0, 0]);
    node.setScale([3, 3, 3]).update();
    assert.ok(Math.abs(volumeOf(await collecting) - 1) < 1e-6);
  });

  it('refuses more triangles than a GPU can bind', async () => {
    const node = nodeOf(unwrap(sphere(1, 128, 80)), { instances: new Float32Array(16 * 1000) });
    await assert.rejects(collectTriangles(takeSnapshot(node)), { code: 'limit-exceeded' });
  });
});

describe('sceneBvhOf', () => {
  it('builds again only when triangles change', async () => {
    const root = groupOf(nodeOf(cube));
    const nodesOf = async () => (await sceneBvhOf(root, takeSnapshot(root))).bounds;
    const first = await sceneBvhOf(root, takeSnapshot(root));
    root.add(Object.assign(new SceneNode(), { light: createLight() }));
    assert.equal(await nodesOf(), first.bounds);
    root.children[0].setScale([2, 1, 1]);
    assert.notEqual(await nodesOf(), first.bounds);
  });

  it('gives one tree to all who ask for the same triangles, from whichever node', async () => {
    const content = groupOf(nodeOf(cube), Object.assign(nodeOf(cube), { framed: false }));
    const scene = groupOf(content);
    const framed = await sceneBvhOf(content, takeSnapshot(content, true));
    const all = await sceneBvhOf(scene, takeSnapshot(scene));
    assert.equal((await sceneBvhOf(scene, takeSnapshot(scene, true))).bounds, framed.bounds);
    assert.equal((await sceneBvhOf(content, takeSnapshot(content))).bounds, all.bounds);
  });
});

describe('motionBetween', () => {
  it('finds a motion that all parts share, and none when one moves alone', () => {
    const root = groupOf(nodeOf(cube).setPosition([1, 0, 0]), skinnedNodeOf(cube));
    const before = takeSnapshot(root);
    root.setPosition([0, 2, 0]).setRotation([0, 0.6, 0, 0.8]);
    assert.ok(mat4.equals(motionBetween(before, takeSnapshot(root)), root.worldMatrix));
    root.children[1].children[0].setPosition([0, 0, 0.001]);
    assert.equal(motionBetween(before, takeSnapshot(root)), null);
  });
});
