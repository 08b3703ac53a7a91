// Decoders and images, from the built bundle on another origin, under a strict policy.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { createDefaultContainer, write } from 'ktx-parse';
import { encodeToKTX2 } from 'ktx2-encoder';
import { MeshoptEncoder } from 'meshoptimizer';
import sharp from 'sharp';
import { assertClose, Fixture, TRIANGLE } from '../formats/gltf/fixture.js';
import {
  assertSameGeometry,
  corpusGltfs,
  corpusPath,
  digest,
  io,
  needsDecoder,
} from '../formats/gltf/oracle.js';
import { grid } from '../formats/gltf/shapes.js';
import { needsTestData, startSite, useSite } from '../support/site.js';

/** Runs in the page: loads a model and keeps it, or tells the error. */
async function loadInPage(engine, url, options) {
  const { loadModel } = await import(engine);
  return loadModel(url, options).then(
    (model) => ({ warnings: (window.model = model).warnings }),
    ({ code, message }) => ({ code, message }),
  );
}

/** Runs in the page: decodes a material's image, and reads its texels back through the GPU. */
async function decodeInPage(target) {
  const adapter = await navigator.gpu.requestAdapter();
  const requiredFeatures = target.compressions.map((name) => `texture-compression-${name}`);
  const pixels = await window.model.materials[0].textures.emissive.image
    .decode(target)
    .catch((error) => error);
  if (pixels instanceof Error) return { message: pixels.message };
  const { width, height, format = 'rgba8unorm', levels } = pixels;
  const device = await adapter.requestDevice({ requiredFeatures });
  const { TEXTURE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const size = [width, height];
  const texture = device.createTexture({
    size,
    format,
    usage: TEXTURE_BINDING | COPY_DST | (levels ? 0 : RENDER_ATTACHMENT),
  });
  const rows = format === 'rgba8unorm' ? height : height / 4;
  if (levels)
    device.queue.writeTexture(
      { texture },
      levels[0],
      { bytesPerRow: levels[0].length / rows },
      size,
    );
  else device.queue.copyExternalImageToTexture({ source: pixels }, { texture }, size);
  // The software GPU reads compressed textures in fragment shaders only.
  const code = `@group(0) @binding(0) var image: texture_2d<f32>;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
    }
    @fragment fn copy(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return textureLoad(image, vec2(u32(at.x), textureDimensions(image).y / 2), 0);
    }`;
  const module = device.createShaderModule({ code });
  const fragment = { module, targets: [{ format: 'rgba8unorm' }] };
  const pipeline = device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment });
  const row = device.createTexture({
    size: [width],
    format: 'rgba8unorm',
    usage: RENDER_ATTACHMENT | COPY_SRC,
  });
  const read = device.createBuffer({
    size: width * 4,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  const entries = [{ binding: 0, resource: texture.createView() }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: row.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
  encoder.copyTextureToBuffer({ texture: row }, { buffer: read }, [width]);
  device.queue.submit([encoder.finish()]);
  await read.mapAsync(GPUMapMode.READ);
  const middleRow = [...new Uint8Array(read.getMappedRange())];
  device.destroy();
  return { width, height, format, levels: levels?.length, middleRow };
}

/** UASTC's mode 8 is a block of one colour: a code of 5 bits, then the colour. */
function uastcImage(width, height, levelCount, color) {
  const block = Buffer.alloc(16);
  block.writeBigUInt64LE(0x17n | (BigInt(Buffer.from(color).readUInt32LE()) << 5n));
  const container = createDefaultContainer();
  const sample = {
    bitOffset: 0,
    bitLength: 127,
    channelType: 3,
    samplePosition: [0, 0, 0, 0],
    sampleLower: 0,
    sampleUpper: 2 ** 32 - 1,
  };
  Object.assign(container.dataFormatDescriptor[0], {
    colorModel: 166,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
    samples: [sample],
  });
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const length =
      16 * Math.ceil((width >> level || 1) / 4) * Math.ceil((height >> level || 1) / 4);
    return { levelData: Buffer.alloc(length, block), uncompressedByteLength: length };
  });
  return write({ ...container, pixelWidth: width, pixelHeight: height, levelCount, levels });
}

async function compressed(Extension, file = grid(8)) {
  const document = await io.readBinary(file.glb());
  document.createExtension(Extension).setRequired(true);
  return Buffer.from(await io.writeBinary(document));
}

describe('glTF decoders and images', () => {
  const headers = {};
  const site = useSite({ headers });
  let cdn;
  let served = 0;
  before(async () => {
    cdn = await startSite({ headers: { 'Access-Control-Allow-Origin': '*' } });
    headers['Content-Security-Policy'] =
      `default-src 'none'; script-src ${cdn.origin} 'wasm-unsafe-eval'; worker-src blob: ${cdn.origin}; img-src 'self'; ` +
      `connect-src 'self' ${cdn.origin} ${site.origin.replace('localhost', '127.0.0.1')}; require-trusted-types-for 'script'`;
    site.routes['/empty.html'] = '<!doctype html>';
  });
  after(() => cdn.close());

  async function open() {
    const page = await site.open('/empty.html');
    page.load = (source, options) => {
      const url = typeof source === 'string' ? source : `/model-${served++}.glb`;
      if (url !== source) site.routes[url] = source;
      return page.evaluate(loadInPage, `${cdn.origin}/dist/engine.js`, url, options);
    };
    page.digest = () => page.evaluate(`(${digest})(window.model)`);
    page.decode = async (image, target, extension) => {
      const file = grid(1);
      const source = file.add('images', { name: 'Glow', bufferView: file.view(image) });
      const index = file.add(
        'textures',
        extension ? { extensions: { [extension]: { source } } } : { source },
      );
      file.add('materials', { emissiveTexture: { index } });
      assert.deepEqual(await page.load(file.glb()), { warnings: [] });
      return page.evaluate(decodeInPage, { maxSize: 8192, compressions: [], ...target });
    };
    return page;
  }

  it('fetches no decoder for a plain file, and inlined data without fetching it', async () => {
    const page = await open();
    const file = grid(2);
    const start = cdn.requests.length;
    assert.deepEqual(
      await page.load(`data:,${file.gltf(`data:;base64,${file.binary.toString('base64')}`)}`),
      { warnings: [] },
    );
    assert.deepEqual(
      cdn.requests.slice(start).filter((path) => /wasm|worker/.test(path)),
      [],
    );
  });

  it('names CORS when another origin does not allow the page', async () => {
    site.routes['/private.glb'] = grid(2).glb();
    const { code, message } = await (
      await open()
    ).load(`${site.origin.replace('localhost', '127.0.0.1')}/private.glb`);
    assert.equal(code, 'network');
    assert.match(message, /private\.glb.*CORS.*Access-Control-Allow-Origin/);
  });

  for (const Extension of [KHRDracoMeshCompression, EXTMeshoptCompression]) {
    it(`decodes ${Extension.EXTENSION_NAME}, names corrupt data, and goes on working`, async () => {
      const page = await open();
      const bytes = await compressed(Extension);
      const corrupt = Buffer.from(bytes).fill(0xee, 28 + bytes.readUInt32LE(12) + 20);
      const { code, message } = await page.load(corrupt);
      assert.equal(code, 'invalid-model');
      assert.match(message, /model-\d+\.glb, at .*(Draco|meshopt) data is corrupt/);
      assert.deepEqual(await page.load(bytes), { warnings: [] });
      assertSameGeometry(await page.digest(), await io.readBinary(bytes));
      assert.ok(page.workers().length > 0);
    });
  }

  it('decodes KHR_meshopt_compression with its new vertex codec and colour filter', async () => {
    const file = new Fixture().require('KHR_meshopt_compression');
    file.add('buffers', { uri: 'never-fetched.bin', byteLength: 99 });
    const viewOf = (bytes, byteStride, filter) => {
      const index = file.view(MeshoptEncoder.encodeVertexBufferLevel(bytes, 3, byteStride, 2, 1));
      const stored = file.json.bufferViews[index];
      const KHR_meshopt_compression = {
        ...stored,
        byteStride,
        count: 3,
        mode: 'ATTRIBUTES',
        filter,
      };
      return file.add('bufferViews', {
        buffer: 1,
        byteLength: bytes.length,
        extensions: { KHR_meshopt_compression },
      });
    };
    const colors = [1, 0, 0, 1, 0, 0.5, 0, 1, 0, 0, 1, 0.5];
    const filtered = MeshoptEncoder.encodeFilterColor(new Float32Array(colors), 3, 4, 8);
    file.show({
      POSITION: file.positions(TRIANGLE, {
        bufferView: viewOf(new Uint8Array(new Float32Array(TRIANGLE).buffer), 12),
      }),
      COLOR_0: file.accessor(new Uint8Array(12), 'VEC4', {
        bufferView: viewOf(filtered, 4, 'COLOR'),
        normalized: true,
      }),
    });
    const page = await open();
    assert.deepEqual(await page.load(file.glb()), { warnings: [] });
    const [position, color] = await page.evaluate(() =>
      Object.values(window.model.meshes[0].parts[0].mesh.attributes).map((values) => [...values]),
    );
    assertClose(position, TRIANGLE);
    assertClose(color, colors, 0.02);
  });

  it('refuses compressed data that is larger than its accessors admit, before decoding it', async () => {
    const page = await open();
    const draco = await compressed(KHRDracoMeshCompression, grid(40));
    const modest = Buffer.from(
      draco.toString('latin1').replace(/"count":\d+/g, (field) => '"count":3'.padEnd(field.length)),
      'latin1',
    );
    assert.equal(
      (await page.load(modest, { limits: { maxDecodedBytes: 20_000 } })).code,
      'limit-exceeded',
    );
    const meshopt = grid(1);
    const EXT_meshopt_compression = {
      buffer: 0,
      byteLength: 4,
      byteStride: 256,
      count: 2 ** 30,
      mode: 'ATTRIBUTES',
    };
    meshopt.json.bufferViews[0].extensions = { EXT_meshopt_compression };
    assert.equal((await page.load(meshopt.glb())).code, 'limit-exceeded');
  });

  it('generates the tangents of a large mesh in a worker, splitting it at a mirror line', async () => {
    const file = grid(230, (u) => Math.abs(u - 0.5));
    file.json.meshes[0].primitives[0].material = file.add('materials', {
      normalTexture: file.texture(),
    });
    const page = await open();
    await page.load(file.glb());
    assert.equal(page.workers().length, 1);
    assertSameGeometry(await page.digest(), await io.readBinary(file.glb()));
    const tangents = await page.evaluate(() => {
      const { tangent } = window.model.meshes[0].parts[0].mesh.attributes;
      return [tangent.length / 4, ...tangent.subarray(0, 4), ...tangent.subarray(230 * 4, 231 * 4)];
    });
    assertClose(tangents, [231 * 232, -1, 0, 0, -1, 1, 0, 0, 1]);
  });

  it(
    'decodes the compressed models of the corpus as glTF-Transform does',
    needsTestData,
    async () => {
      const page = await open();
      for (const { path } of corpusGltfs.filter(needsDecoder)) {
        assert.deepEqual(await page.load(`/test-data/corpus/${path}`), { warnings: [] });
        assertSameGeometry(await page.digest(), await io.read(corpusPath(path)), path);
      }
    },
  );

  it('transcodes KTX2 to a format that the device has, at a size that it takes', async () => {
    const page = await open();
    const color = [200, 100, 40, 128];
    for (const [[width, height, levels], target, expected] of [
      [[16, 8, 5], { compressions: ['bc'] }, [16, 8, 5, 'bc7-rgba-unorm']],
      [[16, 8, 5], { compressions: ['etc2', 'astc'] }, [16, 8, 5, 'astc-4x4-unorm']],
      [[16, 8, 5], {}, [16, 8, 5, 'rgba8unorm']],
      [[10, 6, 4], { compressions: ['bc'] }, [10, 6, 4, 'rgba8unorm']],
      [[16, 8, 5], { compressions: ['bc'], maxSize: 8 }, [8, 4, 4, 'bc7-rgba-unorm']],
      [[16, 8, 5], { compressions: ['bc'], maxSize: 4 }, [4, 2, 3, 'rgba8unorm']],
      [[16, 8, 1], { compressions: ['bc'], maxSize: 4 }, [4, 2, 1, 'rgba8unorm']],
    ]) {
      const found = await page.decode(
        uastcImage(width, height, levels, color),
        target,
        'KHR_texture_basisu',
      );
      assert.deepEqual(
        [found.width, found.height, found.levels, found.format],
        expected,
        found.message,
      );
      assertClose(found.middleRow.slice(-4), color, 2);
    }
    const cut = uastcImage(16, 8, 5, color).subarray(0, 150);
    assert.match((await page.decode(cut)).message, /"Glow" of model-\d+\.glb could not be decoded/);
  });

  it("transcodes ETC1S and supercompressed UASTC from Basis's encoder", async () => {
    const page = await open();
    for (const [isUASTC, alpha, compression, format] of [
      [false, 255, 'etc2', 'etc2-rgb8unorm'],
      [false, 128, 'etc2', 'etc2-rgba8unorm'],
      [false, 128, 'bc', 'bc7-rgba-unorm'],
      [false, 128, 'astc', 'astc-4x4-unorm'],
      [true, 128, 'etc2', 'etc2-rgba8unorm'],
    ]) {
      const row = Array.from({ length: 16 }, (_, x) =>
        x < 8 ? [200, 100, 40, alpha] : [40, 60, 220, 255],
      ).flat();
      const imageDecoder = async () => ({
        width: 16,
        height: 16,
        data: Buffer.alloc(1024, Buffer.from(row)),
      });
      const options = {
        isUASTC,
        needSupercompression: isUASTC,
        generateMipmap: true,
        imageDecoder,
      };
      const found = await page.decode(await encodeToKTX2(new Uint8Array(1), options), {
        compressions: [compression],
      });
      assert.deepEqual([found.format, found.levels], [format, 5], found.message);
      assertClose(found.middleRow, row, 10);
    }
  });

  it('decodes each format as stored, ignoring colour profiles and orientation', async () => {
    const page = await open();
    const color = [200, 100, 40, 255];
    const picture = () =>
      sharp({ create: { width: 32, height: 16, channels: 3, background: '#c86428' } });
    const tagged = () => picture().withMetadata({ orientation: 6 }).withIccProfile('p3');
    const stored = [
      ...(
        await sharp(await tagged().png().toBuffer(), { ignoreIcc: true })
          .raw()
          .toBuffer()
      ).subarray(0, 3),
      255,
    ];
    assert.notDeepEqual(stored, color);
    const png = await picture().png().toBuffer();
    const linearGamma = Buffer.from('0000000467414d41000186a031e8965f', 'hex');
    for (const [image, expected, extension] of [
      [Buffer.concat([png.subarray(0, 33), linearGamma, png.subarray(33)]), color],
      [await tagged().png().toBuffer(), stored],
      [await tagged().jpeg({ quality: 100 }).toBuffer(), stored],
      [await tagged().webp({ lossless: true }).toBuffer(), stored, 'EXT_texture_webp'],
      [await picture().avif({ lossless: true, effort: 0 }).toBuffer(), color, 'EXT_texture_avif'],
    ]) {
      const { width, height, middleRow, message } = await page.decode(image, {}, extension);
      assert.deepEqual([width, height], [32, 16], message);
      assertClose(middleRow.slice(0, 4), expected, 2);
    }
    assert.match((await page.decode(png.subarray(0, 40))).message, /"Glow".*could not be decoded/);
    assert.match((await page.decode(Buffer.from('DDS '))).message, /"Glow".*not a PNG, JPEG/);
  });

  it("decodes the default scene's images while the rest of the file is on its way", async () => {
    const png = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
      .png()
      .toBuffer();
    const file = new Fixture();
    for (let i = 0; i < 2; i++) {
      const emissiveTexture = file.texture({ bufferView: file.view(png) });
      file.show({}, { material: file.add('materials', { emissiveTexture }) });
    }
    file.json.scenes = [{ nodes: [0] }, { nodes: [1] }];
    const bytes = file.glb();
    const page = await open();
    site.routes['/slow.glb'] = async (_, response) => {
      response
        .writeHead(200, { 'Content-Type': 'model/gltf-binary', 'Content-Length': bytes.length })
        .write(bytes.subarray(0, -8));
      await page.waitForFunction(() => window.decodes === 1, { polling: 50 });
      response.end(bytes.subarray(-8));
    };
    await page.evaluate(() => {
      const decode = createImageBitmap;
      window.decodes = 0;
      window.createImageBitmap = (...values) => (window.decodes++, decode(...values));
    });
    await page.load('/slow.glb');
    for (const decodes of [1, 2]) {
      const { middleRow } = await page.evaluate(decodeInPage, { maxSize: 8192, compressions: [] });
      assertClose(middleRow.slice(0, 4), [255, 0, 0, 255]);
      assert.equal(await page.evaluate(() => window.decodes), decodes);
    }
  });

  it('keeps colour under no alpha, also when it scales an image down', async () => {
    const page = await open();
    const raw = { width: 64, height: 16, channels: 4 };
    for (const color of [
      [200, 100, 40, 0],
      [200, 100, 40, 3],
    ]) {
      const png = await sharp(Buffer.alloc(64 * 16 * 4, Buffer.from(color)), { raw })
        .png()
        .toBuffer();
      for (const maxSize of [64, 24]) {
        const { width, height, middleRow } = await page.decode(png, { maxSize });
        assert.deepEqual([width, height], [maxSize, maxSize / 4]);
        assertClose(middleRow.slice(16, 20), color, 1);
      }
    }
  });
});
