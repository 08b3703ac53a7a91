import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { getEventListeners } from 'node:events';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { startsLikeImage } from '../../src/formats/image-header.js';
import { loadModel } from '../../src/formats/load-model.js';
import { imageFromUrl } from '../../src/formats/remote-image.js';
import { download } from '../../src/formats/whole-file.js';
import { failsAtFirst, silent, stopsMidway, useServer } from '../support/file-server.js';
import {
  assertClose,
  assertRefused,
  bytesOf,
  Fixture,
  meshOf,
  pngHeader,
  TRIANGLE,
  words,
} from './gltf/fixture.js';

const server = await useServer();
const { origin, routes, requestsFor } = server;

const { host } = new URL(origin);

const OBJ = 'mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const MTL = 'newmtl paint\nKd 0 1 0\n';
const TIMEOUT = { timeout: Number(process.env.DOWNLOAD_TIMEOUT ?? 120_000) };

function triangle(...images) {
  const file = new Fixture();
  file.show();
  for (const uri of images) file.add('materials', { emissiveTexture: file.texture({ uri }) });
  return file;
}

function padded(bytes) {
  const file = triangle();
  file.view(Uint8Array.from({ length: bytes }, (_, i) => i % 251));
  return file;
}

const assertTriangle = async (loading) =>
  assertClose(meshOf(await loading).attributes.position.slice(0, 9), TRIANGLE);
const isGreen = ({ materials }) =>
  materials.some(({ baseColor }) => baseColor.join() === '0,1,0,1');

/** Sends half of `body` and drops the connection. Later requests get `then`. */
const dropsOnce =
  (body, then = body) =>
  (response, count) => {
    if (count > 1) return response.end(then);
    response.writeHead(200, { 'content-length': body.length });
    response.write(body.subarray(0, body.length / 2), () => response.socket.end());
  };

describe('a download that fails', TIMEOUT, () => {
  for (const status of [500, 503, 429]) {
    it(`is tried again after ${status}`, async () => {
      const file = triangle('a.png');
      routes.set('/a.gltf', failsAtFirst(status, file.gltf('a.bin')));
      routes.set('/a.bin', failsAtFirst(status, file.binary));
      routes.set('/a.png', failsAtFirst(status, pngHeader()));
      await assertTriangle(loadModel(`${origin}/a.gltf`));
      assert.equal(requestsFor('/a.png').length, 2);
    });
  }

  it('is tried again after a connection that drops before the answer', async () => {
    routes.set('/a.obj', OBJ);
    routes.set('/a.mtl', (response, count) => (count > 1 ? response.end(MTL) : response.destroy()));
    assert.ok(isGreen(await loadModel(`${origin}/a.obj`)));
  });

  it('goes on after a connection that drops midway, unless the file has changed', async () => {
    const bytes = padded(1_000_000).glb();
    routes.set('/a', dropsOnce(bytes)).set('/a.glb', dropsOnce(bytes));
    assert.ok(bytes.equals(await download(`${origin}/a`)));
    await assertTriangle(loadModel(`${origin}/a.glb`, { limits: { maxBytes: bytes.length } }));
    routes.set('/b', dropsOnce(bytes, Buffer.from(bytes).reverse()));
    await assertRefused(download(`${origin}/b`), 'network', /has changed/);
  });

  it('is asked for three times at most, and once for a 404, a POST or a long Retry-After', async () => {
    routes.set('/down', failsAtFirst(503, '', 9)).set('/post', failsAtFirst(503, '', 9));
    routes.set('/busy', (response) => response.writeHead(429, { 'retry-after': 60 }).end());
    const paths = ['/down', '/gone', '/post', '/busy'];
    for (const path of paths) {
      const requestInit = { method: path === '/post' ? 'POST' : 'GET' };
      await assertRefused(loadModel(origin + path, { requestInit }), 'network', /answered/);
    }
    assert.deepEqual(
      paths.map((path) => requestsFor(path).length),
      [3, 1, 1, 1],
    );
  });

  it('is made again for an image whose bytes were no image', async () => {
    routes.set('/a.png', '<!doctype html>');
    const image = imageFromUrl(`${origin}/a.png`);
    for (let i = 0; i < 2; i++) await assert.rejects(image.decode({}), /could not be decoded/);
    assert.equal(requestsFor('/a.png').length, 2);
  });
});

describe('a large file of no known kind', TIMEOUT, () => {
  /** Claims 400 MB, but sends 2 MB and then waits, so that only a refusal ends the download. */
  const endless = (response) =>
    response.writeHead(200, { 'content-length': 400e6 }).write(Buffer.alloc(2e6, 'junk'));
  const IMAGES = {
    'a map': () => imageFromUrl(`${origin}/big`),
    "a glTF's texture": async () => {
      routes.set('/a.glb', triangle('big').glb());
      return (await loadModel(`${origin}/a.glb`)).materials[0].textures.emissive.image;
    },
    "an MTL's map": async () => {
      routes.set('/a.obj', OBJ).set('/a.mtl', `${MTL}map_Kd big`);
      return (await loadModel(`${origin}/a.obj`)).materials[0].textures.baseColor.image;
    },
  };

  for (const [use, imageOf] of Object.entries(IMAGES)) {
    it(`is refused from its start as ${use}`, async () => {
      routes.set('/big', endless);
      await assert.rejects((await imageOf()).decode({}), /not a PNG/);
      await requestsFor('/big')[0].closed;
    });
  }

  it('is not mistaken for a JPEG whose size comes late', async () => {
    const comment = Buffer.concat([Buffer.of(0xff, 0xfe, 0xff, 0xff), Buffer.alloc(0xfffd)]);
    const jpeg = Buffer.concat([Buffer.of(0xff, 0xd8), ...Array(64).fill(comment)]);
    routes.set('/a.jpg', jpeg);
    assert.ok(jpeg.equals(await download(`${origin}/a.jpg`, {}, startsLikeImage)));
  });
});

describe('a download that stalls', TIMEOUT, () => {
  /** Gives the test the clock that counts silence. */
  function useClock({ mock }) {
    mock.timers.enable({ apis: ['setInterval'] });
    const pass = (seconds) => {
      for (let i = 0; i < seconds * 10; i++) mock.timers.tick(100);
    };
    return {
      pass,
      /** Silence begins only once the last byte has been read, which cannot be seen from here. */
      async until(work, seconds = 5) {
        let over = false;
        const end = () => (over = true);
        const ended = work.then(end, end);
        for (let wait = 10; !over; wait *= 2) {
          pass(seconds);
          await Promise.race([ended, sleep(wait, undefined, { ref: false })]);
        }
        return work;
      },
    };
  }

  /** Bytes in memory have no download of their own for the clock to cut short. */
  const beside = (text, more) => [
    Buffer.from(text),
    { mapUrl: (url) => new URL(url, origin).href, ...more },
  ];

  for (const [how, handler] of [
    ['never answers', silent],
    ['stops midway', stopsMidway(pngHeader())],
  ]) {
    it(`does not hold up the model when an image ${how}`, async (t) => {
      const clock = useClock(t);
      const stopper = new AbortController();
      routes.set('/a.png', handler);
      const loading = loadModel(...beside(triangle('a.png').glb(), { signal: stopper.signal }));
      const { closed } = await server.requested('/a.png');
      const { image } = (await clock.until(loading)).materials[0].textures.emissive;
      const reason = await new Promise((onStall) => image.decode({ onStall }).catch(() => {}));
      assert.match(reason, /a\.png.*sent nothing/);
      stopper.abort();
      await closed;
    });
  }

  it('gives the model without its MTL, and again when that comes', async (t) => {
    const clock = useClock(t);
    routes.set('/a.mtl', silent);
    let loading;
    const revised = new Promise(
      (onRevised) => (loading = loadModel(...beside(OBJ, { onRevised }))),
    );
    const { response } = await server.requested('/a.mtl');
    const first = await clock.until(loading);
    assert.match(first.warnings[0].message, /a\.mtl.*sent nothing/);
    assert.ok(!isGreen(first));
    response.end(MTL);
    assert.ok(isGreen(await revised));
    assert.equal(requestsFor('/a.mtl').length, 1);
  });

  it('asks again for an OBJ that was too large to keep, once its MTL comes', async (t) => {
    const clock = useClock(t);
    const obj = `${OBJ}${'# padding\n'.repeat(500_000)}`;
    routes.set('/a.obj', obj).set('/a.mtl', silent);
    const limits = { maxBytes: obj.length * 1.5 };
    let loading;
    const revised = new Promise(
      (onRevised) => (loading = loadModel(`${origin}/a.obj`, { limits, onRevised })),
    );
    const { response } = await server.requested('/a.mtl');
    assert.ok(!isGreen(await clock.until(loading)));
    response.end(MTL);
    assert.ok(isGreen(await revised));
    assert.equal(requestsFor('/a.obj').length, 2);
  });

  it('waits on a slow link for as long as any file moves', async (t) => {
    const clock = useClock(t);
    routes.set('/slow.png', silent).set('/queued.png', silent);
    let progressed;
    let loaded = false;
    const onProgress = () => progressed?.();
    const loading = loadModel(...beside(triangle('slow.png', 'queued.png').glb(), { onProgress }));
    void loading.then(() => (loaded = true));
    const { response } = await server.requested('/slow.png');
    const queued = await server.requested('/queued.png');
    response.writeHead(200, { 'content-length': 100 });
    for (let sent = 0; sent < 99; sent++) {
      await new Promise((resolve) => ((progressed = resolve), response.write('x')));
      clock.pass(3);
    }
    assert.ok(!loaded);
    response.end('x');
    queued.response.end(pngHeader());
    await assertTriangle(loading);
  });

  it('is not mistaken for one that the browser holds back to check its integrity', async (t) => {
    const clock = useClock(t);
    const bytes = triangle().glb();
    const integrity = `sha256-${createHash('sha256').update(bytes).digest('base64')}`;
    routes.set('/a.glb', silent).set('/b.glb', 'changed');
    const loading = loadModel(`${origin}/a.glb`, { requestInit: { integrity } });
    const { response } = await server.requested('/a.glb');
    clock.pass(300);
    response.end(bytes);
    await assertTriangle(loading);
    await assertRefused(
      loadModel(`${origin}/b.glb`, { requestInit: { integrity } }),
      'network',
      /b/,
    );
    assert.equal(requestsFor('/b.glb').length, 1);
  });

  it('fails in the end if the model cannot do without it', async (t) => {
    const clock = useClock(t);
    routes.set('/a.bin', silent);
    const loading = loadModel(...beside(triangle().gltf('a.bin')));
    const { closed } = await server.requested('/a.bin');
    await assertRefused(clock.until(loading, 120), 'network', /a\.bin.*sent nothing for 120/);
    await closed;
  });
});

describe('a large file', TIMEOUT, () => {
  const noise = Buffer.from(Uint32Array.from({ length: 2 ** 16 }, (_, i) => i * 2654435761).buffer);
  const repeated = (start, line) => Buffer.from(start + line.repeat(2 ** 18 / line.length));

  for (const [kind, start, message] of [
    ['noise', noise, /not glTF/],
    ['zeros', Buffer.alloc(2 ** 18), /not glTF/],
    ['floats', bytesOf(new Float32Array(2 ** 16).fill(0.5, 1)), /not glTF/],
    ['a ZIP', Buffer.concat([Buffer.from('PK\x03\x04'), noise]), /ZIP/],
    ['a table', repeated('x,y\n', '1,2\n'), /not glTF/],
    ['other JSON', repeated('{"features":[', '[1,2],'), /JSON, but not/],
  ]) {
    for (const headers of [{ 'content-length': 4e8 }, {}]) {
      it(`of ${kind} is refused from its start, ${Object.keys(headers)[0] ?? 'chunked'}`, async () => {
        routes.set('/big', (response) => response.writeHead(200, headers).write(start));
        await assertRefused(loadModel(`${origin}/big`), 'not-a-model', message);
        await requestsFor('/big')[0].closed;
      });
    }
  }

  const facet = (corners) =>
    Buffer.concat([bytesOf(new Float32Array([0, 0, 1, ...corners])), Buffer.alloc(2)]);
  const stl = (header, count, first = TRIANGLE) =>
    Buffer.concat([
      Buffer.from(header.padEnd(80)),
      words(count),
      ...Array(20).fill(facet(first)),
      ...Array(19_980).fill(facet(TRIANGLE)),
    ]);
  const comments = '# Licensed under terms that go on and on.\n'.repeat(30_000);
  const { asset, ...rest } = JSON.parse(
    padded(200_000).gltf(`data:;base64,${padded(200_000).binary.toString('base64')}`),
  );

  for (const [kind, body] of [
    ['a binary STL', stl('part', 20_000)],
    ['a binary STL with a header like a page', stl('<html>', 20_000)],
    ['a binary STL that starts with empty facets', stl('part', 20_000, Array(9).fill(0))],
    ['a binary STL with no count', stl('part', 0)],
    ['an OBJ with a long comment', comments + OBJ.slice(OBJ.indexOf('v '))],
    ['a glTF whose asset comes last', JSON.stringify({ buffers: rest.buffers, ...rest, asset })],
  ]) {
    it(`opens if it is ${kind}, with no length or with gzip`, async () => {
      const zipped = gzipSync(body);
      const headers = { 'content-encoding': 'gzip', 'content-length': zipped.length };
      routes.set('/chunked', (response) => response.writeHead(200).end(body));
      routes.set('/zipped', (response) => response.writeHead(200, headers).end(zipped));
      for (const path of routes.keys()) assert.ok(meshOf(await loadModel(origin + path)));
    });
  }
});

describe('a side file', TIMEOUT, () => {
  const file = triangle();
  const load = (uri, options) => {
    routes.set('/kit/a.gltf', file.gltf(uri));
    return loadModel(`${origin}/kit/a.gltf`, options);
  };
  const asked = () => server.requests.slice(1).map(({ path }) => path);

  for (const [uri, ...triedFirst] of [
    ['/Users/someone/maps/a b.bin', '/Users/someone/maps/a b.bin'],
    ['..\\textures\\a b.bin', '/textures/a b.bin'],
    ['maps%5Ca%20b.bin', '/kit/maps\\a b.bin', '/kit/maps%5Ca%20b.bin'],
    [`${origin}/old/a b.bin?from=/x`, '/old/a b.bin'],
    ['D:\\maps\\a b.bin'],
    [`\\\\${host}\\share\\a b.bin`],
    [`smb://${host}/share/a b.bin`],
    ['file:///home/me/a%20b.bin'],
  ]) {
    it(`named ${uri.replace(host, 'host')} is found beside the model`, async () => {
      routes.set('/kit/a b.bin', file.binary);
      await assertTriangle(load(uri, { limits: { maxBytes: file.gltf(uri).length + 36 } }));
      assert.deepEqual(asked(), [...triedFirst, '/kit/a b.bin']);
    });
  }

  it('is found there when the server answers every wrong path with a page', async () => {
    routes.set('/maps/a.bin', '<!doctype html><title>App</title>').set('/kit/a.bin', file.binary);
    await assertTriangle(load('/maps/a.bin'));
  });

  it('is not replaced by a namesake while its own place has it, or is only down', async () => {
    routes.set('/kit/maps/a.bin', file.binary).set('/kit/a.bin', Buffer.alloc(36));
    await assertTriangle(load('maps/a.bin'));
    routes.set('/kit/maps/a.bin', failsAtFirst(503, '', 9));
    await assertRefused(load('maps/a.bin'), 'network', /503/);
  });

  it('is asked of mapUrl by its bare name too', async () => {
    routes.set('/a.bin', file.binary);
    const mapUrl = (url) => (url === 'a.bin' ? `${origin}/a.bin` : url);
    await assertTriangle(loadModel(new Blob([file.gltf('C:\\maps\\a.bin')]), { mapUrl }));
  });
});

describe('abort signals', TIMEOUT, () => {
  it('are joined without AbortSignal.any, and let go of afterwards', async (t) => {
    t.mock.method(AbortSignal, 'any', () => assert.fail('Safari 16 has no AbortSignal.any'));
    const [one, other] = [new AbortController(), new AbortController()];
    const options = { signal: one.signal, requestInit: { signal: other.signal } };
    routes.set('/a', 'text').set('/b', silent);
    assert.equal((await download(`${origin}/a`, options)).length, 4);
    const loading = download(`${origin}/b`, options);
    await server.requested('/b');
    other.abort('gone');
    await assert.rejects(loading, (reason) => reason === 'gone');
    assert.deepEqual(getEventListeners(one.signal, 'abort'), []);
  });
});
