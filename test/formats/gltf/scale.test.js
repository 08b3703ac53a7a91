import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { crowd, grid } from './shapes.js';

describe('large glTF', () => {
  for (const [what, large] of [
    ['triangles', () => grid(790)],
    ['meshes', () => crowd(5000, 2)],
  ]) {
    it(`copies no geometry, however many ${what} it has`, async () => {
      const bytes = large().glb();
      const { meshes } = await loadModel(bytes, { onPreview() {} });
      const arrays = meshes.flatMap(({ parts: [{ mesh }] }) => [
        mesh.indices,
        ...Object.values(mesh.attributes),
      ]);
      assert.equal(arrays.filter(({ buffer }) => buffer !== bytes.buffer).length, 0);
    });
  }

  it('stops within long work when it is aborted', async () => {
    const file = grid(1);
    file.json.accessors[0] = { componentType: 5126, type: 'VEC3', count: 150_000_000 };
    file.json.meshes[0].primitives[0] = { attributes: { POSITION: 0 } };
    const controller = new AbortController();
    // A timer can fire before the load ends only if the work pauses.
    const onPreview = () => setTimeout(() => controller.abort(), 5);
    await assert.rejects(file.load({ signal: controller.signal, onPreview }), {
      name: 'AbortError',
    });
  });
});
