import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, beforeEach, describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Download, DownloadMeter } from '../../src/formats/download.js';
import { loadModel } from '../../src/formats/load-model.js';
import { formatOf } from '../../src/formats/sniff.js';
import {
  assertClose,
  assertRefused,
  FACING_Z,
  Fixture,
  meshOf,
  pngHeader,
  TRIANGLE,
  UVS,
  words,
} from './gltf/fixture.js';

/** Bodies or handlers by decoded path. */
const routes = new Map();
const requests = [];

async function listen() {
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes.get(decodeURIComponent(request.url.split('?')[0]));
    if (typeof route === 'function') route(response);
    else
      response
        .writeHead(route ? 200 : 404, {
          'content-type': 'text/html',
          'content-length': Buffer.byteLength(route ?? ''),
        })
        .end(route);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const origin = await listen();
const otherOrigin = await listen();

function triangle(padding = 0) {
  const file = new Fixture();
  file.show();
  if (padding) file.view(new Uint8Array(padding));
  return file;
}

const assertTriangle = async (loading) =>
  assertClose(meshOf(await loading).attributes.position, TRIANGLE);

async function progressOf(url) {
  const fractions = [];
  await assertTriangle(loadModel(url, { onProgress: (fraction) => fractions.push(fraction) }));
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  assert.equal(fractions.indexOf(1), fractions.length - 1);
  return fractions;
}

beforeEach(() => {
  routes.clear();
  requests.length = 0;
});

describe('URLs', () => {
  const file = triangle();

  it('loads with no extension, a wrong content type and a query', async () => {
    routes.set('/api/7', file.glb());
    await assertTriangle(loadModel(new URL(`${origin}/api/7?format=a.obj#top`)));
  });

  for (const [uri, name] of [
    ['my%20file.bin', 'my file.bin'],
    ['my file.bin', 'my file.bin'],
    ['模型❤.bin', '模型❤.bin'],
    ['%E2%9D%A4+a&b.bin', '❤+a&b.bin'],
    ['100%.bin', '100%.bin'],
    ['50%25.bin', '50%.bin'],
    ['literal%20name.bin', 'literal%20name.bin'],
    ['part#1.bin', 'part#1.bin'],
    ['what?.bin', 'what?.bin'],
    ['rig:body.bin', 'rig:body.bin'],
    ['data.bin?v=2', 'data.bin'],
    ['..\\models\\deep\\data.bin', 'deep/data.bin'],
    ['/models/data.bin', 'data.bin'],
    ['C:\\Users\\me\\data.bin', 'data.bin'],
  ]) {
    it(`finds the buffer ${uri}`, async () => {
      routes.set('/models/a.gltf', file.gltf(uri)).set(`/models/${name}`, file.binary);
      await assertTriangle(loadModel(`${origin}/models/a.gltf?from=/else/where`));
    });
  }

  it('resolves against where a redirect led', async () => {
    routes.set('/short', (response) => response.writeHead(302, { location: '/far/a.gltf' }).end());
    routes.set('/far/a.gltf', file.gltf('a.bin')).set('/far/a.bin', file.binary);
    await assertTriangle(loadModel(`${origin}/short`));
  });

  it('loads data: and blob: URLs, and asks mapUrl for what lies beside a blob', async () => {
    await assertTriangle(
      loadModel(`data:model/gltf-binary;base64,${file.glb().toString('base64')}`),
    );
    const [model, buffer] = [file.gltf('a.bin'), file.binary].map((part) =>
      URL.createObjectURL(new Blob([part])),
    );
    await assertRefused(loadModel(model), 'network', /a\.bin.*not given with the model/);
    await assertTriangle(
      loadModel(model, { mapUrl: (url) => (url.endsWith('a.bin') ? buffer : url) }),
    );
  });

  it("sends the page's headers to the model's origin only", async () => {
    const other = triangle();
    other.add('materials', { emissiveTexture: other.texture({ uri: `${otherOrigin}/a.png` }) });
    routes
      .set('/a.gltf', other.gltf('a.bin'))
      .set('/a.bin', other.binary)
      .set('/a.png', pngHeader());
    await loadModel(`${origin}/a.gltf`, { requestInit: { headers: { 'x-key': 'k' } } });
    const sent = requests.map(({ url, headers }) => `${url} ${headers['x-key']}`);
    assert.deepEqual(sent.sort(), ['/a.bin k', '/a.gltf k', '/a.png undefined']);
  });
});

describe('downloads', () => {
  const large = triangle(3_000_000);

  it('reports progress as bytes arrive, with a true, a compressed or no length', async () => {
    const zipped = gzipSync(large.glb());
    routes.set('/plain', large.glb());
    routes.set('/zipped', (response) =>
      response
        .writeHead(200, { 'content-encoding': 'gzip', 'content-length': zipped.length })
        .end(zipped),
    );
    routes.set('/chunked', (response) => response.writeHead(200).end(large.glb()));
    for (const path of routes.keys()) {
      const fractions = await progressOf(origin + path);
      assert.ok(fractions.length > 3 && fractions.at(-2) > 0.9, `${path}: ${fractions}`);
    }
  });

  it('reads on past a length that is too small, as another origin hides its compression', async () => {
    const file = new Download('a', new DownloadMeter({}));
    file.stream(new Blob(['abc', 'def', 'ghi']).stream(), 4);
    assert.equal(Buffer.from(await file.read()).toString(), 'abcdefghi');
  });

  it('counts external images in progress, and fetches each once', async () => {
    const file = triangle();
    file.add('materials', {
      emissiveTexture: file.texture({ uri: 'a.png' }),
      occlusionTexture: file.texture({ uri: 'a.png' }),
    });
    routes.set('/a.gltf', file.gltf('a.bin')).set('/a.bin', file.binary);
    routes.set('/a.png', Buffer.concat([pngHeader(), Buffer.alloc(3_000_000)]));
    const fractions = await progressOf(`${origin}/a.gltf`);
    assert.ok(
      fractions.some((fraction) => fraction > 0.1 && fraction < 0.9) && fractions.at(-2) > 0.9,
    );
    assert.equal(requests.length, 3);
  });

  it('previews the distinct structures before the binary chunk has come', async () => {
    const file = new Fixture();
    const attributes = {
      NORMAL: file.accessor(FACING_Z, 'VEC3'),
      TEXCOORD_0: file.accessor(UVS, 'VEC2'),
    };
    for (const scale of [0.2, 0.3]) {
      file.show(attributes, {
        material: file.add('materials', { normalTexture: { ...file.texture(), scale } }),
      });
    }
    file.show({}, { mode: 0, targets: [{}] });
    const bytes = file.glb();
    const jsonEnd = bytes.length - file.binary.length - 8;
    let hints;
    let sendRest;
    routes.set('/a.glb', (response) => {
      response.write(bytes.subarray(0, jsonEnd));
      sendRest = () => response.end(bytes.subarray(jsonEnd));
    });
    const model = await loadModel(`${origin}/a.glb`, {
      onPreview: (given) => sendRest((hints = given)),
    });
    assert.deepEqual(hints, [
      {
        material: model.materials[0],
        topology: 'triangles',
        attributes: ['position', 'normal', 'tangent', 'uv0'],
        deformed: false,
        encodingSet: undefined,
      },
      {
        material: model.materials[2],
        topology: 'points',
        attributes: ['position'],
        deformed: true,
        encodingSet: undefined,
      },
    ]);
  });

  it('refuses from the announced size, and closes the connection', async () => {
    const header = Buffer.concat([
      Buffer.from('glTF'),
      words(2, 2 ** 31, 2 ** 30),
      Buffer.from('JSON'),
    ]);
    for (const headers of [{ 'content-length': 2 ** 31 }, {}]) {
      let closed;
      routes.set('/huge.glb', (response) => {
        closed = once(response, 'close');
        response.writeHead(200, headers).write(header);
      });
      await assertRefused(loadModel(`${origin}/huge.glb`), 'limit-exceeded', /huge\.glb.*maxBytes/);
      await closed;
    }
  });

  it('holds inflated bytes, and all files together, to maxBytes', async () => {
    routes.set('/a.obj', (response) =>
      response
        .writeHead(200, { 'content-encoding': 'gzip' })
        .end(gzipSync('v 0 0 0\n'.repeat(4e5))),
    );
    routes.set('/a.gltf', large.gltf('a.bin'));
    for (const path of routes.keys()) {
      await assertRefused(
        loadModel(origin + path, { limits: { maxBytes: 1e6 } }),
        'limit-exceeded',
        /maxBytes/,
      );
    }
  });

  it("rejects with the signal's reason, and closes the connection", async () => {
    const controller = new AbortController();
    const reason = new Error('Changed my mind');
    let closed;
    routes.set('/a.glb', (response) => {
      closed = once(response, 'close');
      response.write(large.glb().subarray(0, 100_000));
    });
    const options = { signal: controller.signal, onPreview: () => controller.abort(reason) };
    await assert.rejects(loadModel(`${origin}/a.glb`, options), (error) => error === reason);
    await closed;
    await assert.rejects(loadModel(large.glb(), options), (error) => error === reason);
  });

  it('is aborted by the signal of requestInit too', async () => {
    const controller = new AbortController();
    routes.set('/a.glb', (response) => response.write(large.glb().subarray(0, 100_000)));
    const loading = loadModel(`${origin}/a.glb`, {
      signal: new AbortController().signal,
      requestInit: { signal: controller.signal },
      onPreview: () => controller.abort('gone'),
    });
    await assert.rejects(loading, (error) => error === 'gone');
  });

  it('names a 404, a cut-off download and a missing or replaced buffer', async () => {
    await assertRefused(loadModel(`${origin}/gone.glb`), 'network', /^gone\.glb.*404/);
    routes.set('/cut.glb', (response) => {
      response.writeHead(200, { 'content-length': large.glb().length });
      response.write(large.glb().subarray(0, 1_000_000), () => response.socket.end());
    });
    await assertRefused(loadModel(`${origin}/cut.glb`), 'network', /^cut\.glb.*cut off/);
    routes.set('/a.gltf', triangle().gltf('a.bin'));
    await assertRefused(loadModel(`${origin}/a.gltf`), 'network', /a\.bin of a\.gltf.*404/);
    routes.set('/a.bin', '<!doctype html>'.padEnd(999));
    await assertRefused(loadModel(`${origin}/a.gltf`), 'invalid-model', /a\.bin.*HTML page/);
  });

  it('loads without a missing image, whose decode() names it', async () => {
    const file = triangle();
    file.add('materials', { emissiveTexture: file.texture({ uri: 'glow.png' }) });
    routes.set('/a.glb', file.glb());
    const { materials, warnings } = await loadModel(`${origin}/a.glb`);
    assert.deepEqual(warnings, []);
    await assert.rejects(materials[0].textures.emissive.image.decode({}), /glow\.png.*404/);
  });
});

describe('files', () => {
  const file = triangle();
  const wrong = Buffer.alloc(36, 1);

  it('loads a Blob, an ArrayBuffer and a list without endings', async () => {
    await assertTriangle(loadModel(new Blob([file.glb()])));
    await assertTriangle(loadModel(new Uint8Array(file.glb()).buffer));
    await assertTriangle(
      loadModel([new File(['Hello'], 'readme'), new File([file.glb()], 'model')]),
    );
  });

  it('matches by relative path first', async () => {
    const inFolder = (content, path) =>
      Object.assign(new File([content], path.split('/').pop()), { webkitRelativePath: path });
    await assertTriangle(
      loadModel([
        inFolder(wrong, 'kit/._a.gltf'),
        inFolder(wrong, 'kit/a.bin'),
        inFolder(file.binary, 'kit/Data/A.bin'),
        inFolder(wrong, 'kit/old/a.bin'),
        inFolder(file.gltf('../data/a.bin'), 'kit/scene/a.gltf'),
      ]),
    );
  });

  it('then by name, whatever the case, escapes and Unicode form', async () => {
    const model = new File([file.gltf('buffers/caf%C3%A9%201.bin')], 'A.GLTF');
    await assertTriangle(loadModel(new Set([new File([file.binary], 'CAFE\u0301 1.BIN'), model])));
    await assertRefused(loadModel(model), 'network', /1\.bin of A\.GLTF.*not given with the model/);
  });

  it('says when no file is a model', async () => {
    await assertRefused(
      loadModel([new File(['a'], 'a.txt'), new File(['b'], 'b.txt')]),
      'not-a-model',
      /a\.txt, b\.txt/,
    );
    await assertRefused(loadModel([]), 'not-a-model', /None/);
  });
});

describe('telling formats apart', () => {
  const facet = Buffer.concat([
    Buffer.from(new Float32Array([0, 0, 1, ...TRIANGLE]).buffer),
    Buffer.alloc(2),
  ]);
  const binaryStl = (header, count) =>
    Buffer.concat([Buffer.from(header.padEnd(80)), words(count), facet]);

  for (const [format, content] of [
    ['obj', '\ufeff# made by hand\r\n\r\n\tV 1e0 0 0'],
    ['obj', 'o solid\nv -1 0 0'],
    ['ply', '\ufeffPLY\r\nformat ascii 1.0'],
    ['stl', '\n  SOLID part\n'],
    ['stl', binaryStl('solid part', 1)],
    ['stl', binaryStl('<html>', 1)],
    ['stl', binaryStl('with a wrong count', 0)],
  ]) {
    it(`finds ${format} in ${JSON.stringify(String(content).slice(0, 20))}`, () => {
      const bytes = Buffer.from(content);
      assert.equal(formatOf(bytes, bytes.length), format);
    });
  }
});
