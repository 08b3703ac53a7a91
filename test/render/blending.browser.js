import { expect } from 'chai';
import { boundsOfPositions } from '../../src/geometry/bounds.js';
import { Camera } from '../../src/scene/camera.js';
import { updateMaterial } from '../../src/scene/material.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { frontCamera, renderScene } from '../support/render.js';
import { openScreen } from '../support/screen.js';
import { expectLight, materialOf, quad, sceneOf, shape, unlit } from './scenes.js';

const SIZE = 16;
const RED = [1, 0, 0];
const GREEN = [0, 1, 0];
const BLUE = [0, 0, 1];

const blended = (color) => unlit(color, { alphaMode: 'blend' });
const sheet = (color, z = 0, half = 2) => shape(quad(half), blended(color), [0, 0, z]);
const wall = (color, z = -4) => shape(quad(3), unlit([...color, 1]), [0, 0, z]);
const turned = (node, angle) => node.setRotation([0, Math.sin(angle / 2), 0, Math.cos(angle / 2)]);
const firstFrame = async (scene, camera) => (await openScreen(SIZE)).frame(scene, camera);
const atRest = (scene, quality) => renderScene(scene, frontCamera(), { width: SIZE, quality });

/** Porter and Duff's "over", for colours with straight alpha from the farthest to the nearest. */
function over(background, ...layers) {
  return layers.reduce(
    (below, layer) => below.map((value, i) => layer[i] * layer[3] + value * (1 - layer[3])),
    background,
  );
}

/** Sheets of these colours, from the farthest to the nearest, but in the tree in another order. */
function shuffledSheets(colors) {
  const sheets = colors.map((color, i) => sheet(color, i / 10));
  return sheets.map((_, i) => sheets[(i * 7 + 1) % sheets.length]);
}

const rainbow = (count, alpha) =>
  Array.from({ length: count }, (_, i) => [...[RED, GREEN, BLUE][i % 3], alpha]);

describe('blended surfaces', () => {
  failOnGpuErrors();

  it('are in order on both sides of where they cross, while moving', async () => {
    const [red, blue] = [RED, BLUE].map((color) => [...color, 0.5]);
    const scene = sceneOf(turned(sheet(red), 0.4), turned(sheet(blue), -0.4), wall(GREEN));
    const lens = { type: 'perspective', fieldOfView: 0.2, near: 0.1, far: 100 };
    for (const camera of [frontCamera(), new Camera(lens).setPosition([0, 0, 10])]) {
      const picture = await firstFrame(scene, camera);
      expectLight(picture.at(0.25, 0.5), over(GREEN, blue, red));
      expectLight(picture.at(0.75, 0.5), over(GREEN, red, blue));
    }
  });

  it('leave no hole where solid ones cross', async () => {
    // The steep one is first in the tree, and at some of these depths only just the nearer.
    const scene = sceneOf(turned(sheet([...RED, 1]), 1), sheet([...RED, 1]), wall(GREEN));
    const screen = await openScreen(SIZE);
    for (let z = 0.085; z < 0.1; z += 0.003) {
      scene.children[1].setPosition([0, 0, z]);
      const picture = await screen.frame(scene);
      for (let x = 0; x < SIZE; x++) expectLight(picture.pixel(x, 8), RED);
    }
  });

  it('keep the order of five layers while moving, and of seventeen at rest', async () => {
    const few = rainbow(5, 0.6);
    const moving = await firstFrame(sceneOf(...shuffledSheets(few), wall(GREEN)));
    expectLight(moving.at(), over(GREEN, ...few));

    const many = rainbow(17, 0.2);
    const still = await atRest(sceneOf(...shuffledSheets(many), wall(GREEN)), 'fast');
    // Such long lists are drawn in bands.
    for (let y = 0; y < SIZE; y++) expectLight(still.pixel(8, y), over(GREEN, ...many));
  });

  it('cover as much as they should, however many there are', async () => {
    const layers = Array(40).fill([...RED, 0.04]);
    const picture = await firstFrame(sceneOf(...shuffledSheets(layers), wall(BLUE)));
    expectLight(picture.at(), over(BLUE, ...layers), 3);
  });

  it('are hidden by what is opaque, and leave nothing behind for the next frame', async () => {
    const behind = rainbow(6, 0.5).map((color, i) => sheet(color, -5 - i));
    const near = rainbow(6, 0.5);
    const front = shuffledSheets(near);
    const scene = sceneOf(...behind, wall(GREEN), ...front);
    const screen = await openScreen(SIZE);
    expectLight((await screen.settle(scene)).at(), over(GREEN, ...near));
    for (const node of front) node.visible = false;
    expectLight((await screen.frame(scene)).at(), GREEN);
  });

  it('in one plane, show the later over the earlier', async () => {
    const layers = [
      [...RED, 0.5],
      [...GREEN, 1],
      [...BLUE, 0.75],
    ];
    const nodes = layers.map((color, i) => turned(sheet(color, 0, 3 - i * 0.7), 0.5));
    const ofParts = sceneOf(...nodes);
    const square = (half) => [...quad().indices].flatMap((i) => cornerOf(quad(half), i));
    const cornerOf = ({ attributes }, i) => [...attributes.position.subarray(i * 3, i * 3 + 3)];
    const position = new Float32Array([3, 2.3, 1.6].flatMap(square));
    const color = new Float32Array(layers.flatMap((layer) => Array(6).fill(layer).flat()));
    const bounds = boundsOfPositions(position);
    const mesh = { topology: 'triangles', attributes: { position, color }, bounds };
    const ofOneMesh = sceneOf(turned(shape(mesh, blended([1, 1, 1, 1])), 0.5));
    for (const scene of [ofParts, ofOneMesh]) {
      for (const picture of [await firstFrame(scene), await atRest(scene, 'fast')]) {
        for (let i = 0; i < SIZE; i++) expectLight(picture.pixel(i, i), over(RED, ...layers));
      }
    }
  });

  it('show once each, whether behind glass or in front of it', async () => {
    const values = { transmission: 1, roughness: 0, ior: 1, baseColor: [1, 0.5, 1, 1] };
    const far = rainbow(2, 0.5);
    // More than are peeled.
    const near = rainbow(12, 0.1);
    const sceneWith = (layers) =>
      sceneOf(
        ...layers.map((color, i) => sheet(color, 1 + i / 10)),
        shape(quad(2), values),
        ...far.map((color, i) => sheet(color, i - 2)),
        wall(BLUE),
      );
    const throughGlass = over(BLUE, ...far).map((value, i) => value * values.baseColor[i]);
    const few = near.slice(0, 3);
    expectLight((await firstFrame(sceneWith(few))).at(), over(throughGlass, ...few));
    expectLight((await atRest(sceneWith(near), 'auto')).at(), over(throughGlass, ...near));
  });

  it('take the same few draws however many meshes or copies there are', async () => {
    const copied = quad(0.1);
    const nodes = Array.from({ length: 2000 }, (_, i) =>
      shape(i % 2 ? copied : quad(0.1), unlit([i / 2000, 0, 0, 1]), [0, 0, i / 1000]),
    );
    const scene = sceneOf(...nodes);
    const screen = await openScreen(SIZE);
    await screen.frame(scene);
    const opaque = screen.renderer.stats.draws;
    expect(opaque).to.be.at.most(2);
    for (const node of nodes) updateMaterial(materialOf(node), blended([...RED, 0.5]));
    await screen.frame(scene);
    // Each is listed, and then shaded.
    expect(screen.renderer.stats.draws).to.equal(2 * opaque);
    await screen.settle(scene);
    expect(screen.renderer.stats.draws).to.be.within(opaque, 2 * opaque);
  });
});
