import { test } from 'node:test';
import { mat4, quat, vec3 } from 'gl-matrix';
import { emptyBounds } from '../../../src/geometry/bounds.js';
import { boundJoints, writeJoints } from '../../../src/render/gpu-scene/joint-rows.js';
import { assertNear } from '../../support/model-data.js';

const ORIGIN = [10, -20, 30];
const FIRST_ROW = 2;

function matrixOf(seed, scale) {
  const rotation = quat.fromEuler([], seed * 37, seed * 11, seed * 23);
  return mat4.fromRotationTranslationScale([], rotation, [seed, -2 * seed, 3], scale);
}

const worlds = [1, 2, 3].map((seed) => matrixOf(seed, [1, seed, 0.5]));
const binds = [4, 5, 6].map((seed) => matrixOf(seed, [2, 1, 1]));
const products = worlds.map((world, i) => mat4.multiply([], world, binds[i]));

function poseTable() {
  const table = new Float32Array((FIRST_ROW + 3 * worlds.length) * 4);
  const source = {
    row: FIRST_ROW,
    pages: worlds.map((world) => Float64Array.of(9, ...world)),
    offsets: Uint16Array.of(1, 1, 1),
    inverseBindMatrices: Float32Array.from(binds.flat()),
  };
  writeJoints(table, source, ORIGIN);
  return table;
}

test("a joint's rows are those of world × inverse bind matrix, measured from the origin", () => {
  const rows = products.flatMap((m) =>
    [0, 1, 2].flatMap((row) => [m[row], m[4 + row], m[8 + row], m[12 + row] - ORIGIN[row]]),
  );
  assertNear(poseTable().subarray(FIRST_ROW * 4), rows, 1e-5);
});

test('a skin is bounded by the ellipsoids of the joints that it has and uses', () => {
  const used = [0, 2];
  const centre = [1, 2, 3];
  const spheres = Float64Array.from([...used, 7].flatMap((joint) => [joint, ...centre, 1.5]));
  const placement = { bounds: emptyBounds(), joints: FIRST_ROW, skin: { joints: worlds } };
  boundJoints(placement, poseTable(), spheres, 0.5, ORIGIN);
  for (const axis of [0, 1, 2]) {
    // A sphere reaches furthest along an axis in the direction of the matrix's row for that axis.
    const ends = used.flatMap((joint) => {
      const m = products[joint];
      const direction = vec3.normalize([], [m[axis], m[4 + axis], m[8 + axis]]);
      const points = [2, -2].map((radius) => vec3.scaleAndAdd([], centre, direction, radius));
      return points.map((point) => vec3.transformMat4([], point, m)[axis]);
    });
    assertNear(placement.bounds.min[axis], Math.min(...ends), 1e-4);
    assertNear(placement.bounds.max[axis], Math.max(...ends), 1e-4);
  }
});
