import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { TEST_DATA } from '../../scripts/paths.mjs';
import { loadModel } from '../../src/formats/load-model.js';
import { measureGlare } from '../../src/scene/glare.js';
import { Model } from '../../src/scene/model.js';
import {
  BLENDER_CANDELA,
  BLENDER_LUX,
  FIRST_INTENSITY,
  litCube,
} from '../elements/viewer/lamp-fixtures.js';
import { needsTestData } from '../support/site.js';

const gainOf = async (source, scale = 1) => measureGlare(new Model(await loadModel(source)))(scale);
const gainUnder = (lamps, edit, scale) => gainOf(new Blob([litCube(lamps, edit)]), scale);

/** The brightest place, which gets `lux` from the file, is to get 2. */
function assertDims(gain, lux) {
  assert.ok(Math.abs(gain * lux - 2) < 0.04, `${lux} lux became ${gain * lux}`);
}

const POINT = { type: 'point', intensity: BLENDER_CANDELA };
const GENTLE = { type: 'point', intensity: 100 };

// A lamp is 5 m from the cube's face, which then gets a 25th of its candela in lux.
describe("a file's glare", () => {
  it('is found for points, spots and suns, and adds up', async () => {
    assertDims(await gainUnder([POINT]), BLENDER_CANDELA / 25);
    const spot = { innerConeAngle: 0.3, outerConeAngle: 0.4 };
    assertDims(await gainUnder([{ ...POINT, type: 'spot', spot }]), BLENDER_CANDELA / 25);
    const sun = { type: 'directional', intensity: BLENDER_LUX };
    assertDims(await gainUnder([sun]), BLENDER_LUX);
    assertDims(await gainUnder([sun, POINT]), BLENDER_LUX + BLENDER_CANDELA / 25);
  });

  it('is found under a narrow spot, on a plain, mirrored or double-sided model', async () => {
    const spot = { innerConeAngle: 0.1, outerConeAngle: 0.2 };
    const lamp = { type: 'spot', spot, intensity: 543, translation: [0, 0, 3] };
    for (const edit of [
      undefined,
      (gltf) => (gltf.nodes[0].scale = [-1, 1, 1]),
      (gltf) => (gltf.materials[0].doubleSided = true),
    ]) {
      assertDims(await gainUnder([lamp], edit), 543 / 2.5 ** 2);
    }
  });

  it('leaves lamps that are gentle, far, out of range or aimed elsewhere', async () => {
    for (const lamp of [
      GENTLE,
      { ...POINT, translation: [0, 0, 200] },
      { ...POINT, range: 4 },
      { ...POINT, type: 'spot', spot: {}, translation: [0, 0, -5] },
    ]) {
      assert.equal(await gainUnder([lamp]), 1, JSON.stringify(lamp));
    }
  });

  it('leaves a bulb that only burns what is next to it', async () => {
    const floor = (gltf) => (gltf.nodes[0].scale = [10, 0.1, 10]);
    assert.equal(
      await gainUnder([{ ...GENTLE, intensity: 10, translation: [0, 0.1, 0] }], floor),
      1,
    );
  });

  it('follows the scale at which the model is shown', async () => {
    assertDims(await gainUnder([GENTLE], undefined, 0.1), 100 / 0.5 ** 2);
  });

  it('looks at the brightest moment of any clip', async () => {
    const flash = (_, animate) => {
      animate('/nodes/0/scale', [0, 1], [1, 1, 1, 2, 2, 2]);
      animate(FIRST_INTENSITY, [0, 0.3, 0.31, 0.32, 1], [0, 0, BLENDER_CANDELA, 0, 0]);
    };
    assertDims(await gainUnder([GENTLE], flash), BLENDER_CANDELA / 25);
    const arrival = (_, animate) => animate('/nodes/1/translation', [0, 1], [0, 0, 200, 0, 0, 5.5]);
    assertDims(
      await gainUnder([{ ...POINT, translation: [0, 0, 200] }], arrival),
      BLENDER_CANDELA / 25,
    );
  });

  it('is judged at the origin of a file that has only lamps', async () => {
    const bare = (gltf) => {
      delete gltf.nodes[0].mesh;
      delete gltf.meshes;
    };
    assertDims(await gainUnder([POINT], bare), BLENDER_CANDELA / 5.5 ** 2);
  });

  it('is absent from every corpus model with lamps', needsTestData, async () => {
    const corpus = join(TEST_DATA, 'corpus');
    const lit = JSON.parse(readFileSync(join(corpus, 'index.json'), 'utf8')).filter(
      ({ extensionsUsed }) => extensionsUsed?.includes('KHR_lights_punctual'),
    );
    assert.ok(lit.length > 0);
    for (const { path } of lit) {
      const folder = join(corpus, path, '..');
      const read = (name) => new File([readFileSync(join(folder, name))], name);
      assert.equal(await gainOf(readdirSync(folder).map(read)), 1, path);
    }
  });
});
