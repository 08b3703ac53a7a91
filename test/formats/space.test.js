import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { loadModel } from '../../src/formats/load-model.js';
import { inMetersYUp } from '../../src/formats/space.js';
import { Model } from '../../src/scene/model.js';
import { assertNear, modelData } from '../support/model-data.js';
import { worldCornersOf } from '../support/world-corners.js';

const OBJ = Buffer.from('v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3\n');

describe('units and upAxis', () => {
  for (const [options, expected] of [
    [{ units: 'auto', upAxis: 'auto' }, [1, 2, 3]],
    [{ units: 'cm' }, [0.01, 0.02, 0.03]],
    [{ units: 'in' }, [0.0254, 0.0508, 0.0762]],
    [{ units: 'ft', upAxis: 'y' }, [0.3048, 0.6096, 0.9144]],
    [{ units: 'mm', upAxis: 'z' }, [0.001, 0.003, -0.002]],
    [{ upAxis: '-y' }, [1, -2, -3]],
  ]) {
    it(`take ${JSON.stringify(options)} to metres with +Y up`, async () => {
      assertNear(worldCornersOf(await loadModel(OBJ, options))[0].position, expected);
    });
  }

  it("each override the file's own", async () => {
    const model = { ...(await loadModel(OBJ)), space: { metersPerUnit: 0.5, upAxis: 'z' } };
    const cornerWith = (options) => worldCornersOf(inMetersYUp(model, options))[0].position;
    assertNear(cornerWith({}), [0.5, 1.5, -1]);
    assertNear(cornerWith({ units: 'm' }), [1, 3, -2]);
    assertNear(cornerWith({ upAxis: 'y' }), [0.5, 1, 1.5]);
  });

  it('keep the nodes of scenes that share some', () => {
    const scenes = [{ nodes: [0, 1] }, { nodes: [1, 2] }];
    const data = inMetersYUp(modelData({ nodes: [{}, {}, {}], scenes }), { units: 'mm' });
    scenes.forEach(({ nodes }, scene) => {
      const model = new Model(data, scene);
      const shown = [0, 1, 2].filter((node) => model.inScene(node));
      assert.deepEqual(shown, nodes);
      for (const node of shown) assertNear(model.nodes[node].parent.scale, [0.001, 0.001, 0.001]);
    });
  });
});
