import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { TEST_DATA } from '../../../scripts/paths.mjs';
import { loadModel } from '../../../src/formats/load-model.js';
import { framedBounds } from '../../../src/scene/extent.js';
import { Model } from '../../../src/scene/model.js';
import { roof3ds } from '../../support/3ds-writer.js';
import { assertNear } from '../../support/model-data.js';
import { needsTestData } from '../../support/site.js';

const load = (bytes) => loadModel(new Blob([bytes]), { upAxis: 'y' });
const boundsOf = (data) => Object.values(framedBounds(new Model(data).root)).flat();

describe('3DS', () => {
  it('reads materials, and smooths within a group only', async () => {
    for (const [masks, ridge] of [
      [
        [1, 3],
        [0, 0, 1],
      ],
      [
        [1, 2],
        [-Math.SQRT1_2, 0, Math.SQRT1_2],
      ],
    ]) {
      const { meshes, materials } = await load(roof3ds({ masks }));
      const [red, plain] = meshes[0].parts;
      assertNear([...red.mesh.attributes.normal.subarray(0, 3)], ridge, 1e-6);
      assert.deepEqual(materials[red.material].baseColor, [1, 0, 0, 0.75]);
      assert.equal(materials[plain.material].alphaMode, 'opaque');
    }
  });

  it('places the uses of an object from its own axes', async () => {
    assertNear(boundsOf(await load(roof3ds())), [4, 0, 0, 6, 1, 1], 1e-6);
    const uses = [
      [
        [5, 0, 0],
        [0, 0, 0, 1],
      ],
      [
        [10, 0, 0],
        [Math.PI / 2, 0, 0, 1],
      ],
    ];
    assertNear(boundsOf(await load(roof3ds({ uses }))), [4, -1, 0, 11, 1, 1], 1e-6);
  });

  it('says that a file is cut short', () =>
    assert.rejects(load(roof3ds().subarray(0, 100)), {
      code: 'invalid-model',
      message: /cut short/,
    }));

  it('opens a real zip, with its image in another folder', needsTestData, async () => {
    const data = await load(
      await readFile(join(TEST_DATA, 'formats/zip/cube_four_instances_folders.zip')),
    );
    assertNear(boundsOf(data), [0, 0, 0, 3, 3, 1], 1e-6);
    assert.equal((await data.materials[0].textures.baseColor.image.bytes).length, 56249);
  });
});
