import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { crowd, grid } from './shapes.js';

/** Processor time, which other work on the machine changes little. The best of three. */
async function measure(file) {
  const bytes = file.glb();
  let milliseconds = Infinity;
  let model;
  for (let run = 0; run < 3; run++) {
    const start = process.cpuUsage();
    model = await loadModel(bytes, { onPreview() {} });
    const { user, system } = process.cpuUsage(start);
    milliseconds = Math.min(milliseconds, (user + system) / 1000);
  }
  const arrays = model.meshes.flatMap(({ parts: [{ mesh }] }) => [
    mesh.indices,
    ...Object.values(mesh.attributes),
  ]);
  return { milliseconds, copies: arrays.filter(({ buffer }) => buffer !== bytes.buffer).length };
}

describe('large glTF', () => {
  for (const [what, small, large] of [
    ['triangles', () => grid(250), () => grid(790)],
    ['meshes', () => crowd(500, 2), () => crowd(5000, 2)],
  ]) {
    it(`takes time in proportion to its ${what}, and copies no geometry`, async () => {
      const once = await measure(small());
      const tenfold = await measure(large());
      // Quadratic work would take 100 times as long.
      assert.ok(
        tenfold.milliseconds < 30 * Math.max(once.milliseconds, 2),
        JSON.stringify([once, tenfold]),
      );
      assert.equal(tenfold.copies, 0);
    });
  }

  it('stops within long work when it is aborted', async () => {
    const file = grid(1);
    file.json.accessors[0] = { componentType: 5126, type: 'VEC3', count: 150_000_000 };
    file.json.meshes[0].primitives[0] = { attributes: { POSITION: 0 } };
    const controller = new AbortController();
    const start = process.cpuUsage();
    const onPreview = () => setTimeout(() => controller.abort(), 5);
    await assert.rejects(file.load({ signal: controller.signal, onPreview }), {
      name: 'AbortError',
    });
    assert.ok(process.cpuUsage(start).user < 300_000);
  });
});
