import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { hasTestData, TEST_DATA } from '../../scripts/paths.mjs';
import * as geometry from '../../src/geometry/index.js';
import { assertNear, cornersOf, dot, length, unit, verticesOf } from './properties.js';

const { generateTangents, unwrap, validateMesh } = geometry;
const reference = createRequire(import.meta.url)('mikktspace');

/** The share of corners that are over 0.1° from the reference implementation, or differ in w. */
async function shareUnlikeReference(mesh) {
  const corners = cornersOf(await generateTangents(mesh));
  const [position, normal, uv] = ['position', 'normal', 'uv0'].map((name) =>
    Float32Array.from(cornersOf(mesh).flatMap((corner) => corner[name])),
  );
  assert.deepEqual(Float32Array.from(corners.flatMap((corner) => corner.position)), position);
  const expected = reference.generateTangents(position, normal, uv);
  const unlike = corners.filter(({ tangent, normal }, i) => {
    assertNear([length(tangent.slice(0, 3)), dot(unit(normal), tangent)], [1, 0], 1e-3);
    const [x, y, z, w] = expected.subarray(i * 4);
    // Where the UVs give no direction, the reference answers +X or nothing, whatever the normal.
    if (!y && !z && (!x || Math.abs(normal[0]) > 1e-3)) return false;
    return length([x - tangent[0], y - tangent[1], z - tangent[2]]) > 0.0017 || tangent[3] !== -w;
  });
  return unlike.length / corners.length;
}

/** Two quads whose shared edge is a mirror line of the image. */
function mirroredSheet() {
  const mesh = unwrap(geometry.plane(2, 1, 2, 1));
  const uv0 = mesh.attributes.uv0.map((value, i) => (i % 2 ? value : Math.abs(2 * value - 1)));
  return { ...mesh, attributes: { ...mesh.attributes, uv0, tangent: undefined } };
}

describe('generateTangents', () => {
  it('matches the reference on every solid', async () => {
    for (const name of [
      'box',
      'sphere',
      'cone',
      'capsule',
      'torus',
      'extrusion',
      'sweep',
      'revolution',
    ]) {
      assert.equal(await shareUnlikeReference(unwrap(geometry[name]())), 0, name);
    }
  });

  for (const name of [
    'DamagedHelmet.glb',
    'NormalTangentMirrorTest.gltf',
    'NormalTangentTest.gltf',
  ]) {
    it(`matches the reference on ${name}`, { skip: !hasTestData && 'no test data' }, async () => {
      const document = await new NodeIO().read(
        join(TEST_DATA, 'corpus/khronos', name.split('.')[0], name),
      );
      const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
      const [position, normal, uv0] = ['POSITION', 'NORMAL', 'TEXCOORD_0'].map((semantic) =>
        primitive.getAttribute(semantic).getArray(),
      );
      const mesh = validateMesh({
        attributes: { position, normal, uv0 },
        indices: primitive.getIndices().getArray(),
      });
      assert.equal(await shareUnlikeReference(unwrap(mesh)), 0);
    });
  }

  it("agrees with the shapes' own convention", async () => {
    const mesh = unwrap(geometry.box());
    assertNear(
      [...(await generateTangents(mesh)).attributes.tangent],
      [...mesh.attributes.tangent],
      1e-6,
    );
  });

  it('splits a mirror line and carries all vertex data across', async () => {
    const mesh = mirroredSheet();
    const numbered = (size, Type = Float32Array) =>
      new Type(6 * size).map((_, i) => Math.floor(i / size));
    mesh.attributes.color = numbered(4);
    mesh.influences = { perVertex: 2, joints: numbered(2, Uint16Array), weights: numbered(2) };
    mesh.morphTargets = [{ position: numbered(3), tangent: numbered(3) }];
    const before = structuredClone(mesh);
    const { attributes, influences, morphTargets, indices } = await generateTangents(mesh);
    assert.deepEqual(mesh, before);
    assert.equal(attributes.position.length, 8 * 3);
    indices.forEach((vertex, corner) => {
      const [{ position, tangent }] = morphTargets;
      for (const values of [
        attributes.color,
        influences.joints,
        influences.weights,
        position,
        tangent,
      ]) {
        assert.equal(values[(vertex * values.length) / 8], mesh.indices[corner]);
      }
      const side = corner < 6 ? -1 : 1;
      assertNear(
        [...attributes.tangent.subarray(vertex * 4, vertex * 4 + 4)],
        [side, 0, 0, side],
        1e-6,
      );
    });
  });

  it('reads the UV set that it is given', async () => {
    const { attributes, ...rest } = unwrap(geometry.plane());
    const uv1 = attributes.uv0.map((_, i) => attributes.uv0[i ^ 1]);
    const mesh = await generateTangents({ ...rest, attributes: { ...attributes, uv1 } }, 1);
    for (const { tangent } of verticesOf(mesh)) assertNear(tangent, [0, 0, 1, -1], 1e-6);
  });

  it('gives usable frames without normals or UV area, and for broken numbers', async () => {
    const {
      attributes: { position, uv0 },
      indices,
    } = unwrap(geometry.box());
    for (const uvs of [uv0, uv0.map(() => 0), uv0.map(() => NaN)]) {
      const mesh = await generateTangents({
        topology: 'triangles',
        attributes: { position, uv0: uvs },
        indices,
      });
      for (const { normal, tangent } of verticesOf(mesh)) {
        assertNear(
          [length(normal), length(tangent), dot(normal, tangent)],
          [1, Math.SQRT2, 0],
          1e-6,
        );
      }
    }
  });

  it('gives other tasks a turn on a large mesh, and stops when aborted', async () => {
    const mesh = unwrap(geometry.plane(1, 1, 400, 400));
    const abort = new AbortController();
    const work = generateTangents(mesh, 0, abort.signal);
    abort.abort(new Error('stopped'));
    await assert.rejects(work, /stopped/);
  });
});
