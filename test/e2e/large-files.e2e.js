// A large OBJ, STL or PLY is read by a worker as it comes.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { PNG } from 'pngjs';
import { largeObj, largePly, largeStl } from '../support/large-files.js';
import { useSite } from '../support/site.js';

const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'; trusted-types taos-model";

describe('a large OBJ, STL or PLY', () => {
  const site = useSite({
    headers: { 'content-security-policy': POLICY },
    routes: {
      '/page.html': '<!doctype html><script type="module" src="/dist/engine.js"></script>',
      '/a.stl': largeStl(),
      '/a.ply': largePly(),
      '/a.obj': largeObj(200, 'mtllib a.mtl\nusemtl red\n'),
      '/a.mtl': 'newmtl red\nKd 1 0 0\nnorm a.png\n',
      '/a.png': PNG.sync.write(new PNG({ width: 1, height: 1 })),
      '/small.stl': largeStl(10),
      '/short.stl': largeStl(90_000, 90_001),
    },
  });

  /** The last position of each file, or its error. */
  const load = (page, ...urls) =>
    page.evaluate(async (urls) => {
      const { loadModel } = await import('/dist/engine.js');
      const last = ({ meshes }) => [...meshes[0].parts[0].mesh.attributes.position.slice(-3)];
      const describe = ({ code, message }) => `${code}: ${message}`;
      return Promise.all(urls.map((url) => loadModel(url).then(last, describe)));
    }, urls);

  it('is read by a worker under the documented policy, and a small one without', async () => {
    const page = await site.open('/page.html');
    const workers = () => site.requests.filter((path) => path.includes('polygons.worker')).length;
    assert.deepEqual(await load(page, '/small.stl'), [[9, 0, 1]]);
    assert.equal(workers(), 0);
    // With no reader on the page, only the worker can have done the work.
    await page.evaluate(() => (DataView.prototype.getUint16 = DataView.prototype.getUint8 = null));
    assert.deepEqual(await load(page, '/a.stl', '/short.stl', '/a.ply'), [
      [99_999, 0, 1],
      'invalid-model: short.stl: its header gives 90001 triangles, but it holds 90000. It may be cut off.',
      [299_999, 299_999 % 7, 0],
    ]);
    assert.equal(workers(), 1);
  });

  it('gets its materials from the page, and its tangents in the worker', async () => {
    const page = await site.open('/page.html');
    const workers = [];
    page.on('workercreated', (worker) => workers.push(worker.url()));
    const found = await page.evaluate(async () => {
      const { loadModel } = await import('/dist/engine.js');
      const { meshes, materials, warnings } = await loadModel('/a.obj');
      const { mesh, material } = meshes[0].parts[0];
      const { name, baseColor, textures } = materials[material];
      const tangents = mesh.attributes.tangent.length / 4;
      return [name, baseColor, typeof textures.normal.image.decode, tangents, warnings];
    });
    assert.deepEqual(found, ['red', [1, 0, 0, 1], 'function', 200 * 200, []]);
    assert.match(workers.join(), /polygons\.worker/);
  });

  it('can be aborted halfway, which leaves the worker ready for the next', async () => {
    const page = await site.open('/page.html');
    const outcome = await page.evaluate(async () => {
      const { loadModel } = await import('/dist/engine.js');
      const stopper = new AbortController();
      const onProgress = (fraction) => fraction > 0.6 && stopper.abort('stopped');
      return loadModel('/a.stl', { signal: stopper.signal, onProgress }).catch((reason) => reason);
    });
    assert.equal(outcome, 'stopped');
    assert.deepEqual(await load(page, '/a.stl'), [[99_999, 0, 1]]);
  });

  it('is read on the page where no worker may start', async () => {
    const page = await site.open('/page.html');
    await page.evaluate(() => {
      globalThis.Worker = function () {
        throw new DOMException('No workers here', 'SecurityError');
      };
    });
    assert.deepEqual(await load(page, '/a.stl'), [[99_999, 0, 1]]);
  });
});
