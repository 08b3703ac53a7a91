import { expect } from 'chai';
import { nextTask } from '../../../src/base/time-slicer.js';
import { sphere } from '../../../src/geometry/index.js';
import { Arena } from '../../../src/gpu/arena.js';
import { Gpu } from '../../../src/gpu/gpu.js';
import { optionalCode } from '../../../src/render/gpu-scene/optional-code.js';
import { updateMaterial } from '../../../src/scene/material.js';
import { SceneNode } from '../../../src/scene/node.js';
import { failOnGpuErrors, watchedDevice } from '../../support/gpu.js';
import { bytesWrittenBy } from '../../support/queue-meter.js';
import { openScreen } from '../../support/screen.js';
import {
  evenLight,
  expectLight,
  materialOf,
  quad,
  sceneOf,
  shape,
  texture,
  unlit,
} from '../scenes.js';

const total = (written) => Object.values(written).reduce((sum, bytes) => sum + bytes, 0);

describe('the GPU scene', () => {
  failOnGpuErrors();

  it('uploads little more than the part that is added, removed or moved among 4,096', async () => {
    const { renderer, frame } = await openScreen();
    const cell = (i) => [((i % 64) - 31.5) / 32, (31.5 - (i >> 6)) / 32, 0];
    const tile = (i) => shape(quad(1 / 64), unlit([0, 1, 0, 1]), cell(i));
    const tiles = Array.from({ length: 4096 }, (_, i) => tile(i));
    const scene = sceneOf(...tiles);
    const whole = total(await bytesWrittenBy(() => frame(scene)));
    const changes = {
      removed: () => tiles[70].remove(),
      added: () => scene.add(tile(70)),
      moved: () => [0, 4095].forEach((i) => tiles[i].setPosition(cell(9))),
      recoloured: () => updateMaterial(materialOf(tiles[5]), { alphaMode: 'mask' }),
    };
    for (const [name, change] of Object.entries(changes)) {
      change();
      const written = await bytesWrittenBy(() => frame(scene));
      expect(total(written), `${name}: ${JSON.stringify(written)}`).to.be.below(whole / 40);
      expect(written.geometry ?? 0, name).to.be.below(200);
    }
    expect(renderer.stats.draws).to.equal(3);
  });

  it('moves many parts to other draws over several tasks, and keeps their geometry', async () => {
    const cell = (i) => [((i % 32) - 15.5) / 16, ((i >> 5) - 15.5) / 16, 0];
    const ball = (i) => shape(sphere(1 / 32, 14, 12).value, unlit([0, 1, 0, 1]), cell(i));
    const balls = Array.from({ length: 1024 }, (_, i) => ball(i));
    const scene = sceneOf(...balls);
    const { renderer, frame } = await openScreen(32);
    await renderer.prepare(scene);
    const seeThrough = unlit([1, 0, 0, 0.5], { alphaMode: 'blend' });
    for (const node of balls) updateMaterial(materialOf(node), seeThrough);
    // This compiles the pipelines, so that nothing else is waited for below.
    const fresh = await openScreen(32);
    const expected = await fresh.frame(scene);
    fresh.renderer.destroy();

    // On this clock every step uses up its task's time.
    let now = performance.now();
    performance.now = () => (now += 1000);
    let tasks = 0;
    const written = await bytesWrittenBy(async () => {
      let prepared = false;
      const preparing = renderer.prepare(scene).finally(() => (prepared = true));
      for (; !prepared; tasks++) await nextTask();
      await preparing;
    }).finally(() => delete performance.now);
    expect(tasks).to.be.at.least(3);
    expect(written.geometry ?? 0).to.equal(0);
    expect(expected.coverage).to.be.above(0.1);
    expect((await frame(scene)).distanceTo(expected)).to.equal(0);
  });

  it('keeps parts that come one at a time in few draws', async () => {
    const { renderer, frame } = await openScreen(8);
    const scene = sceneOf();
    for (let i = 0; i < 100; i++) await frame(scene.add(shape(quad(0.5), unlit([1, 1, 1, 1]))));
    expect(renderer.stats.draws).to.be.at.most(16);
    expect(renderer.stats.triangles).to.equal(200);
  });

  it('shows each cell as it should be, through 120 rounds of random edits', async () => {
    let seed = 7;
    const below = (count) => (seed = (seed * 16807) % 2147483647) % count;
    const shared = quad(1 / 8);
    const palette = [0.1, 0.3, 0.6, 1];
    const white = texture([[255, 255, 255, 255]]);
    const groups = [0, 1, 2].map(() => new SceneNode());
    const scene = sceneOf(...groups);
    const cells = Array(64).fill(null);
    const placeOf = (i) => [((i % 8) - 3.5) / 4, (3.5 - (i >> 3)) / 4, 0];
    const make = (i) => {
      const mesh = [
        shared,
        quad(1 / 8),
        quad(1 / 8),
        { ...quad(1 / 8), morphTargets: [{ position: new Float32Array(12) }] },
      ];
      return shape(mesh[below(4)], unlit([palette[below(4)], 0, 0, 1]), placeOf(i));
    };
    const edits = [
      (node, i) => (node.remove(), (cells[i] = null)),
      (node) => groups[below(3)].add(node),
      (node) => (node.visible = !node.visible),
      (node) => node.setScale([-node.scale[0], 1, 1]),
      (node, i) => (node.shape = make(i).shape),
      (node) => updateMaterial(materialOf(node), { baseColor: [palette[below(4)], 0, 0, 1] }),
      (node) => updateMaterial(materialOf(node), { alphaMode: ['opaque', 'blend'][below(2)] }),
      (node) =>
        updateMaterial(materialOf(node), { textures: below(2) ? { baseColor: white } : {} }),
    ];
    const { renderer, frame } = await openScreen(32);
    const empty = (await frame(scene), renderer.stats.gpuBytes);
    for (let round = 0; round < 120; round++) {
      for (let count = round % 20 ? 1 + below(6) : 100; count > 0; count--) {
        const i = below(64);
        if (cells[i]) edits[below(edits.length)](cells[i], i);
        else groups[below(3)].add((cells[i] = make(i)));
      }
      if (round % 30 === 29) scene.add(groups[below(3)]);
      // A new camera each time keeps the last picture out of this one.
      renderer.releaseTargets();
      const picture = await frame(scene);
      cells.forEach((node, i) => {
        const pixel = picture.pixel((i % 8) * 4 + 2, (i >> 3) * 4 + 2);
        expect(pixel[3], `cell ${i} in round ${round}`).to.equal(node?.visible ? 255 : 0);
        if (node?.visible) expectLight(pixel, materialOf(node).baseColor.slice(0, 3));
      });
    }
    for (const group of groups) group.remove();
    renderer.releaseTargets();
    await frame(scene);
    expect(renderer.stats.gpuBytes).to.be.at.most(empty + 16_384);
  });

  it('shows the later of two faces in one plane, whatever it drew before', async () => {
    const { settle } = await openScreen(8);
    const textures = { baseColor: texture([[255, 255, 255, 255]]) };
    const shared = quad();
    const decals = {
      'another mesh': shape(quad(), unlit([0, 1, 0, 1])),
      'the same mesh': shape(shared, unlit([0, 1, 0, 1])),
      'another pipeline': shape(shared, unlit([0, 1, 0, 1], { textures })),
    };
    for (const [name, decal] of Object.entries(decals)) {
      await settle(sceneOf(decal));
      const base = shape(shared, unlit([1, 0, 0, 1]));
      const scene = sceneOf(base, decal);
      expect((await settle(scene)).at(), name).to.eql([0, 255, 0, 255]);
      // As a change of material variant does.
      base.shape = { ...base.shape };
      expect((await settle(scene)).at(), `${name}, again`).to.eql([0, 255, 0, 255]);
    }
  });

  it('frees the last transforms of parts that moved, once they have left', async () => {
    const { renderer, frame } = await openScreen(8);
    const scene = sceneOf();
    const bytesAtRest = async () => {
      await frame(scene);
      renderer.releaseTargets();
      return renderer.stats.gpuBytes;
    };
    const empty = await bytesAtRest();
    const crowd = shape(quad(), unlit([1, 1, 1, 1]));
    crowd.shape = { ...crowd.shape, instances: new Float32Array(1000 * 16) };
    await frame(scene.add(crowd));
    crowd.setPosition([1, 0, 0]);
    await frame(scene);
    crowd.remove();
    expect(await bytesAtRest()).to.equal(empty);
  });

  it('draws again after a material that it refused has taken the place of another', async () => {
    const { renderer, frame } = await openScreen(8);
    const errors = [];
    renderer.onError = ({ code }) => errors.push(code);
    const textures = { baseColor: texture([[255, 255, 255, 255]]) };
    const good = sceneOf(shape(quad(), unlit([0, 1, 0, 1], { textures })));
    const broken = shape(quad());
    materialOf(broken).baseColor = null;
    await frame(good);
    await frame(sceneOf(broken));
    expect(errors).to.eql(['invalid-model']);
    expectLight((await frame(good)).at(), [0, 1, 0]);
  });

  it('draws and traces a mesh that cannot be written to', async () => {
    const mesh = sphere(0.8).value;
    const before = structuredClone(mesh);
    for (const part of [mesh, mesh.attributes, mesh.bounds]) Object.freeze(part);
    const { settle } = await openScreen(16, { quality: 'auto' });
    expect((await settle(sceneOf(shape(mesh)))).coverage).to.be.closeTo(0.16 * Math.PI, 0.03);
    expect(mesh).to.eql(before);
  });
});

describe('the GPU scene, while code for a new mesh is on its way', () => {
  failOnGpuErrors();

  /** A mesh that needs the deformer, which must then be fetched anew. */
  function morphed() {
    delete optionalCode.deformer;
    const morphTargets = [{ position: new Float32Array(12) }];
    return shape({ ...quad(), morphTargets }, unlit([0, 1, 0, 1]));
  }

  it('lets a light be taken from its node', async () => {
    const { frame } = await openScreen(8);
    const lamp = evenLight(1);
    const scene = sceneOf(lamp);
    await frame(scene);
    lamp.light = null;
    expectLight((await frame(scene.add(morphed()))).at(0.5, 0.5), [0, 1, 0]);
  });

  it('stops waiting when that mesh leaves', async () => {
    const { renderer, frame, settle } = await openScreen(8);
    const scene = sceneOf(shape(quad(), unlit([1, 0, 0, 1])));
    await settle(scene);
    const { framesDrawn } = renderer.stats;
    const node = morphed();
    const prepared = renderer.prepare(scene.add(node));
    node.remove();
    const drawn = frame(scene);
    // No code can have come within this task.
    const drawnAtOnce = renderer.stats.framesDrawn - framesDrawn;
    await Promise.all([prepared, drawn]);
    expect(drawnAtOnce).to.equal(1);
  });
});

describe('an arena', () => {
  failOnGpuErrors();

  async function wordsIn(device, { buffer, offset }) {
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const readable = device.createBuffer({ size: 16, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, offset, readable, 0, 16);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    return [...new Uint32Array(readable.getMappedRange())];
  }

  it('keeps what it gathers into one buffer, and shrinks that when most has gone', async () => {
    const device = await watchedDevice();
    const arena = new Arena(Gpu.of(device), 'test');
    const ranges = [4, 2 ** 20, 2 ** 22, 8].map((length, i) =>
      arena.store(new Uint32Array(length).fill(i + 1)),
    );
    expect(arena.bufferOf(ranges)).to.equal(undefined);
    expect(await arena.gather(ranges)).to.equal(true);
    expect(arena.bufferOf(ranges).size).to.be.within(20 << 20, 24 << 20);
    await Promise.all(ranges.map(({ loading }) => loading));
    for (const [i, range] of ranges.entries())
      expect(await wordsIn(device, range)).to.eql(Array(4).fill(i + 1));

    for (const range of ranges.splice(1, 2)) range.destroy();
    // Moves take turns, so this ends after the one that the freeing began.
    await arena.gather(ranges);
    expect(arena.bufferOf(ranges).size).to.be.below(1 << 20);
    expect(await wordsIn(device, ranges[1])).to.eql([4, 4, 4, 4]);
    for (const range of ranges) range.destroy();
  });
});
