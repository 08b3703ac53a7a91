import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { mat4, quat, vec3 } from 'gl-matrix';
import * as THREE from 'three';
import { box, plane, sphere, torus, unwrap } from '../../src/geometry/index.js';
import { pick, preparePicking } from '../../src/scene/picking.js';
import { groupOf, nodeOf, randomSource, skinnedNodeOf } from '../support/spatial.js';

const cube = unwrap(box());
const from = (x, y, z = 5) => ({ origin: [x, y, z], direction: [0, 0, -2] });

function assertNear(actual, expected, tolerance = 1e-6) {
  const errors = [expected].flat().map((value, i) => Math.abs(value - [actual].flat()[i]));
  assert.ok(Math.max(...errors) <= tolerance, `${actual} should be ${expected}`);
}

describe('pick', () => {
  it('agrees with three on turned, stretched and mirrored parts, with and without BVHs', async () => {
    const random = randomSource();
    const mesh = unwrap(torus(0.35, 0.15, 8, 16));
    const geometry = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.BufferAttribute(mesh.attributes.position, 3))
      .setAttribute('uv', new THREE.BufferAttribute(mesh.attributes.uv0, 2))
      .setIndex([...mesh.indices]);
    const root = groupOf(...Array.from({ length: 300 }, () => nodeOf(mesh)));
    const twins = root.children.map(() => new THREE.Mesh(geometry));
    const scatter = () =>
      root.children.forEach((node, i) => {
        node.setPosition(random.vector(3)).setScale(random.vector(2));
        node.setRotation(quat.normalize([], [...random.vector(), random()])).update();
        twins[i].matrixWorld.fromArray(node.worldMatrix);
      });
    const compare = () => {
      let hits = 0;
      for (let i = 0; i < 100; i++) {
        const ray = { origin: random.vector(3), direction: vec3.normalize([], random.vector()) };
        const [origin, direction] = Object.values(ray).map((v) => new THREE.Vector3(...v));
        const [expected] = new THREE.Raycaster(origin, direction).intersectObjects(twins);
        const hit = pick(root, ray);
        assert.equal(hit?.node, root.children[twins.indexOf(expected?.object)]);
        assert.equal(Boolean(pick(root, ray, { anyHit: true })), Boolean(expected));
        if (!hit) continue;
        hits++;
        const { face, object } = expected;
        assert.equal(hit.triangle, expected.faceIndex);
        assert.deepEqual(hit.vertices, [face.a, face.b, face.c]);
        assertNear(hit.distance, expected.distance);
        assertNear(hit.point, expected.point.toArray());
        assertNear(hit.uv, expected.uv.toArray());
        assertNear(hit.barycentrics, expected.barycoord.toArray());
        const normalMatrix = new THREE.Matrix3().getNormalMatrix(object.matrixWorld);
        assertNear(hit.normal, face.normal.applyNormalMatrix(normalMatrix).toArray());
      }
      assert.ok(hits > 30);
    };
    scatter();
    compare();
    await preparePicking(root);
    compare();
    scatter();
    compare();
  });

  it('slips through no shared edge or vertex', async () => {
    const floor = nodeOf(unwrap(plane(2, 2, 16, 16)));
    await preparePicking(floor);
    for (let x = -1; x <= 1; x += 1 / 16) {
      for (let z = -1; z <= 1; z += 1 / 16) {
        assert.ok(pick(floor, { origin: [x, 1, z], direction: [0, -1, 0] }), `${x} ${z}`);
      }
    }
  });

  it('passes through hidden, refused, removed and distant nodes', () => {
    const [front, back] = [nodeOf(cube).setPosition([0, 0, 2]), nodeOf(cube)];
    const root = groupOf(groupOf(front), back);
    assert.equal(pick(root, from(0, 0)).node, front);
    assert.equal(pick(root, from(0, 0), { maxDistance: 2.4 }), null);
    assert.equal(pick(root, from(0, 0), { accept: (node) => node !== front }).node, back);
    front.parent.visible = false;
    assert.equal(pick(root, from(0, 0)).node, back);
    back.remove();
    assert.equal(pick(root, from(0, 0)), null);
  });

  it('meets back faces only of double-sided materials', () => {
    assert.equal(pick(nodeOf(cube), from(0, 0, 0)), null);
    const hit = pick(nodeOf(cube, { material: { doubleSided: true } }), from(0, 0, 0));
    assert.deepEqual([hit.backFace, hit.normal, hit.distance], [true, [0, 0, 1], 0.5]);
  });

  it('names the instance and the part', () => {
    const instances = Float32Array.of(...mat4.create(), ...mat4.fromTranslation([], [3, 0, 0]));
    const node = nodeOf(unwrap(sphere(0.1)), { instances });
    node.shape = { instances, parts: [...node.shape.parts, ...nodeOf(cube).shape.parts] };
    const { instance, partIndex } = pick(node, from(3, 0));
    assert.deepEqual([instance, partIndex], [1, 1]);
  });

  it('follows a skin and morphs, ray after ray', async () => {
    const ball = unwrap(sphere(0.5));
    const position = ball.attributes.position.map((_, i) => (i % 3 === 1 ? 4 : 0));
    const node = skinnedNodeOf({ ...ball, morphTargets: [{ position }] });
    await preparePicking(node);
    node.children[0].setPosition([3, 0, 0]);
    assert.equal(pick(node, from(0, 0)), null);
    for (let i = 0; i < 3; i++) assertNear(pick(node, from(3, 0)).point, [3, 0, 0.5], 0.01);
    node.morphWeights = [-0.5];
    node.invalidate().children[0].setScale([-1, 1, 1]);
    assert.equal(pick(node, from(3, 0)), null);
    for (let i = 0; i < 3; i++) assertNear(pick(node, from(3, -2)).point, [3, -2, 0.5], 0.01);
  });

  it('meets a part that is scaled flat, and one far from the origin', () => {
    assertNear(pick(nodeOf(cube).setScale([1, 1, 0]), from(0.1, 0)).point, [0.1, 0, 0]);
    const far = nodeOf(cube).setPosition([6e6 + 0.2, 0, 0]);
    assert.ok(pick(far, from(6e6 + 0.699, 0)));
    assert.equal(pick(far, from(6e6 + 0.701, 0)), null);
  });

  it('skips what a section cuts away, and meets its cap', () => {
    const root = groupOf(nodeOf(cube).setPosition([0, 0, 2]), nodeOf(cube));
    const behind = pick(root, from(0, 0), { section: [0, 0, 1, 1] });
    assert.deepEqual([behind.cap, behind.point], [false, [0, 0, 0.5]]);
    const cap = pick(root, from(0, 0), { section: [0, 0, 2, 4], maxDistance: 3.1 });
    assert.deepEqual([cap.cap, cap.point, cap.normal], [true, [0, 0, 2], [0, 0, 1]]);
    assert.equal(cap.node, root.children[0]);
    assert.equal(pick(root, from(0, 0), { section: [0, 0, -1, -3] }), null);
    assert.equal(pick(root, from(0.2, 0), { section: [1, 0, 0, 0] }), null);
  });

  it('gives null for a ray without direction or with NaN', () => {
    assert.equal(pick(nodeOf(cube), { origin: [0, 0, 5], direction: [0, 0, 0] }), null);
    assert.equal(pick(nodeOf(cube), from(NaN, 0)), null);
  });
});

describe('a pick among a million triangles', () => {
  /** How many triangles a pick tries on average: it asks a mesh for its indices once for each. */
  async function triesPerPick(root, meshes, beforeEach = () => {}) {
    const random = randomSource();
    await preparePicking(root);
    let tries = 0;
    for (const mesh of meshes) {
      const { indices } = mesh;
      Object.defineProperty(mesh, 'indices', { get: () => (tries++, indices) });
    }
    let hits = 0;
    for (let i = 0; i < 300; i++) {
      beforeEach(random);
      hits += Boolean(pick(root, from(random() / 2, random() / 2)));
    }
    assert.ok(hits > 250 && tries >= hits);
    return tries / 300;
  }

  it('tries under one in 10,000 of one mesh', async () => {
    const mesh = unwrap(sphere(1, 1000, 501));
    assert.ok((await triesPerPick(nodeOf(mesh), [mesh])) < 100);
  });

  it('tries under one in 1,000 of 20,000 meshes, also while one moves', async () => {
    const random = randomSource();
    const ball = unwrap(sphere(0.03, 5, 6));
    const meshes = Array.from({ length: 20_000 }, () => ({ ...ball }));
    const root = groupOf(...meshes.map((mesh) => nodeOf(mesh).setPosition(random.vector())));
    assert.ok((await triesPerPick(root, meshes)) < 1000);
    const move = () => root.children[7].setPosition(random.vector()).update();
    assert.ok((await triesPerPick(root, meshes, move)) < 1000);
    assert.equal(pick(root, from(0, 0, 9), { maxDistance: 7 }), null);
    root.children[7].setPosition([0, 0, 3]);
    assert.equal(pick(root, from(0, 0, 9), { maxDistance: 7 }).node, root.children[7]);
  });
});
