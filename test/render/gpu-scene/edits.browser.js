import { expect } from 'chai';
import { box } from '../../../src/geometry/index.js';
import { SceneNode } from '../../../src/scene/node.js';
import { failOnGpuErrors } from '../../support/gpu.js';
import { bytesWrittenBy } from '../../support/queue-meter.js';
import { openScreen } from '../../support/screen.js';
import { quad, sceneOf, shape, unlit } from '../scenes.js';

const [RED, GREEN] = [unlit([1, 0, 0, 1]), unlit([0, 1, 0, 1])];

function dice(seed) {
  return (count) => (seed = (seed * 16807) % 2147483647) % count;
}

/** The set gets each of the parent's children that anything looks at. */
function watchChildren(parent) {
  const visited = new Set();
  for (const node of parent.children) {
    for (const field of ['offset', 'parent', 'structureVersion', 'worldVisible', 'worldFramed']) {
      let value = node[field];
      const get = () => (visited.add(node), value);
      Object.defineProperty(node, field, {
        get,
        set(given) {
          value = given;
        },
      });
    }
  }
  const get = (list, key) => (list[key] instanceof SceneNode && visited.add(list[key]), list[key]);
  parent.children = new Proxy(parent.children, { get });
  return visited;
}

describe('one edit among 4,096 parts', () => {
  failOnGpuErrors();

  const shared = quad(1 / 64);
  const meshes = { merged: () => quad(1 / 64), instanced: () => shared };
  for (const [kind, meshOf] of Object.entries(meshes)) {
    it(`looks at few of them, and writes little of the TLAS, when they are ${kind}`, async () => {
      const { settle } = await openScreen(4, { quality: 'auto' });
      const cell = (i) => [((i % 64) - 31.5) / 32, (31.5 - (i >> 6)) / 32, 0];
      const tile = (i) => shape(meshOf(), {}, cell(i));
      const tiles = Array.from({ length: 4096 }, (_, i) => tile(i));
      const scene = sceneOf(...tiles);
      scene.environment = 'studio';
      const whole = await bytesWrittenBy(() => settle(scene));
      const visited = watchChildren(scene);
      const edits = {
        removed: () => tiles[70].remove(),
        added: () => scene.add(tile(70)),
        moved: () => tiles[2000].setPosition(cell(9)),
        hidden: () => (tiles[3000].visible = false),
        reshaped: () => (tiles[1000].shape = { ...tiles[1000].shape }),
      };
      for (const [name, edit] of Object.entries(edits)) {
        edit();
        visited.clear();
        const written = await bytesWrittenBy(() => settle(scene));
        // Its block of 128 for the bounds, and a few searches.
        expect(visited.size, name).to.be.within(1, 200);
        expect(written.BVH, name).to.be.within(32, whole.BVH / 100);
        expect(written.geometry ?? 0, name).to.be.below(200);
      }
    });
  }
});

describe('a long run of edits', () => {
  failOnGpuErrors();

  /** Edits a tree of `count` parts, and compares each round's picture with a new renderer's. */
  async function compareRounds({ count, rounds, settings, make, placeOf, below, tolerance }) {
    const groups = Array.from({ length: 4 }, () => new SceneNode());
    const scene = sceneOf(groups[0], groups[1].add(groups[2]), groups[3]);
    scene.environment = 'studio';
    scene.shadowIntensity = Number(settings.quality === 'auto');
    const anyGroup = () => groups[below(groups.length)];
    const parts = Array.from({ length: count }, () => make().setPosition(placeOf()));
    for (const part of parts) anyGroup().add(part);
    const edits = [
      (part) => part.remove(),
      (part) => anyGroup().add(part),
      (part) => part.setPosition(placeOf()),
      (part) => (part.visible = !part.visible),
      (part) => (part.shape = below(2) ? { ...part.shape } : make().shape),
      () => anyGroup().add(parts[parts.push(make().setPosition(placeOf())) - 1]),
    ];
    const screen = await openScreen(16, settings);
    const settled = ({ renderer, settle }) => (renderer.releaseTargets(), settle(scene));
    await settled(screen);
    for (let round = 1; round <= rounds; round++) {
      for (let step = 0; step < 4; step++) {
        for (let left = round % 8 || step ? 1 + below(3) : count; left > 0; left--) {
          edits[below(edits.length)](parts[below(parts.length)]);
          // As a pick does, between two frames.
          if (!below(3)) scene.update();
        }
        await screen.renderer.prepare(scene);
      }
      if (round % 10 === 5) groups[1].setPosition([0, below(2) / 2, 0]);
      if (round % 10 === 9) scene.add(groups[0]);
      const fresh = await openScreen(16, settings);
      const [edited, expected] = [await settled(screen), await settled(fresh)];
      fresh.renderer.destroy();
      for (let i = 0; i < 256; i++) {
        const [a, b] = [edited, expected].map((picture) => picture.pixel(i & 15, i >> 4));
        const difference = Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
        expect(difference, `pixel ${i} in round ${round}`).to.be.at.most(tolerance);
      }
    }
  }

  const shared = quad(1 / 8);
  const meshes = { merged: () => quad(1 / 8), instanced: () => shared };
  for (const [kind, meshOf] of Object.entries(meshes)) {
    it(`leaves ${kind} faces in one plane in the order of the tree`, () => {
      const below = dice(3);
      return compareRounds({
        count: kind === 'merged' ? 1300 : 200,
        rounds: 12,
        settings: {},
        make: () => shape(meshOf(), unlit([below(5) / 4, below(5) / 4, below(5) / 4, 1])),
        placeOf: () => [(below(8) - 3.5) / 4, (below(8) - 3.5) / 4, 0],
        below,
        tolerance: 0,
      });
    });
  }

  it('leaves the traced light as a new renderer finds it', () => {
    const below = dice(5);
    const cube = () => box(0.3, 0.3, 0.3).value;
    const common = cube();
    const morphed = () => ({ ...quad(0.2), morphTargets: [{ position: new Float32Array(12) }] });
    const meshes = [() => common, () => common, cube, cube, cube, morphed];
    const anywhere = () => below(100_003) / 50_000 - 1;
    return compareRounds({
      count: 120,
      rounds: 6,
      settings: { quality: 'auto' },
      make: () => shape(meshes[below(6)](), { baseColor: [below(2), below(2), 1, 1] }),
      placeOf: () => [anywhere(), anywhere(), anywhere() / 2],
      below,
      tolerance: 2,
    });
  });
});

describe('a decal in a merged cluster', () => {
  failOnGpuErrors();

  const bases = { flat: () => quad(), solid: () => box(2, 2, 1).value };
  for (const [kind, meshOf] of Object.entries(bases)) {
    it(`stays on top of a ${kind} part that leaves and comes back`, async () => {
      const { settle } = await openScreen(8);
      // The same attributes as the base, so that all are merged.
      const flat = (half) => {
        const mesh = meshOf();
        const position = mesh.attributes.position.map((it, i) =>
          i % 3 === 2 ? it && 0.5 : it * half,
        );
        const bounds = { min: [-half, -half, position[2]], max: [half, half, position[2]] };
        return { ...mesh, attributes: { ...mesh.attributes, position }, bounds };
      };
      const others = () => Array.from({ length: 10 }, () => shape(flat(0.1), RED, [5, 0, 0]));
      const base = shape(meshOf(), RED);
      const holder = new SceneNode().add(base);
      const scene = sceneOf(...others(), holder, shape(flat(1), GREEN), ...others());
      const expectDecal = async (when) =>
        expect((await settle(scene)).at(), when).to.eql([0, 255, 0, 255]);
      await expectDecal('at first');
      base.remove();
      await settle(scene);
      holder.add(base);
      await expectDecal('once it is back');
      base.shape = shape(meshOf(), RED).shape;
      await expectDecal('with another mesh');
    });
  }
});
