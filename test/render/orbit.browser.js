import { expect } from 'chai';
import { cylinder, sphere, unwrap } from '../../src/geometry/index.js';
import { Camera } from '../../src/scene/camera.js';
import { updateMaterial } from '../../src/scene/material.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { byteToLinear } from '../support/picture.js';
import { frontCamera } from '../support/render.js';
import { openScreen } from '../support/screen.js';
import { expectLight, light, materialOf, quad, sceneOf, shape, texture, unlit } from './scenes.js';

const SIZE = 64;
/** In metres, for `frontCamera()`. */
const PIXEL = 2 / SIZE;
const WHITE = unlit([1, 1, 1, 1]);

/** The pictures of an orbit about the y axis that begins at rest, once it is well under way. */
async function orbit(
  scene,
  radiansPerFrame,
  { size = SIZE, height = 0, count = 16, beforeFrame } = {},
) {
  const { frame, settle } = await openScreen(size, { quality: 'auto' });
  const camera = new Camera(frontCamera().lens);
  const pictures = [];
  for (let i = -20; i < count; i++) {
    const angle = i * radiansPerFrame;
    camera.setPosition([10 * Math.sin(angle), height, 10 * Math.cos(angle)]).lookAt([0, 0, 0]);
    beforeFrame?.(i);
    const picture = await (i === -20 ? settle : frame)(scene, camera);
    if (i >= 0) pictures.push(picture);
  }
  return pictures;
}

function sumOver(picture, [top, bottom], valueOf) {
  let sum = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < SIZE; x++) sum += valueOf(picture.pixel(x, y));
  }
  return sum;
}

describe('while the view orbits', () => {
  failOnGpuErrors();

  const upright = (pixels) => unwrap(cylinder((pixels * PIXEL) / 2, undefined, 1.8, 16));
  const backgrounds = {
    nothing: [[], ([, , , alpha]) => alpha / 255],
    'a wall': [[shape(quad(4), unlit([0, 0, 0, 1]), [0, 0, -0.5])], ([red]) => byteToLinear(red)],
  };
  for (const [name, [behind, coverageOf]] of Object.entries(backgrounds)) {
    for (const pixelsPerFrame of [0.1, 0.5, 1]) {
      it(`a wire half a pixel wide stays whole before ${name}, at ${pixelsPerFrame} px a frame`, async () => {
        // Upright is the hardest way: a frame meets all of it or none.
        const wire = shape(upright(0.5), WHITE, [0, 0, 1]);
        const pictures = await orbit(sceneOf(wire, ...behind), pixelsPerFrame * PIXEL);
        const widths = pictures.map((picture) => sumOver(picture, [28, 36], coverageOf) / 8);
        for (const width of widths) expect(width, `${widths}`).to.be.within(0.25, 0.75);
      });
    }
  }

  for (const pixelsPerFrame of [0.43, 0.57]) {
    it(`a wire that keeps pace with the jitter is neither always met nor always missed, at ${pixelsPerFrame} px a frame`, async () => {
      const wire = shape(upright(0.5), WHITE, [0, 0, 1]);
      for (const picture of await orbit(sceneOf(wire), pixelsPerFrame * PIXEL)) {
        expect(sumOver(picture, [32, 33], ([, , , alpha]) => alpha / 255)).to.be.within(0.15, 0.85);
      }
    });
  }

  it('wires that cross in a drag each keep their width and their place', async () => {
    // Near and far ones pass each other at four pixels a frame.
    const places = [-0.75, -0.3, 0.15, 0.6].flatMap((x) => [
      [x, 0, 1],
      [x + 0.2, 0, -1],
    ]);
    const turn = 2 * PIXEL;
    const wires = places.map((place) => shape(upright(1), WHITE, place));
    const pictures = await orbit(sceneOf(...wires), turn, { count: 4 });
    pictures.forEach((picture, frame) => {
      const angle = frame * turn;
      const columns = places.map(
        ([x, , z]) => (x * Math.cos(angle) - z * Math.sin(angle)) / PIXEL + SIZE / 2,
      );
      const coverage = Array.from({ length: SIZE }, (_, x) => picture.pixel(x, 32)[3] / 255);
      const within = (reach, column) => (_, x) => Math.abs(x + 0.5 - column) < reach;
      const stray = coverage.filter((_, x) => !columns.some((it) => within(1.6, it)(_, x)));
      expect(Math.max(...stray), `frame ${frame}`).to.be.below(0.02);
      const apart = columns.filter((a) => columns.every((b) => a === b || Math.abs(a - b) > 3.2));
      for (const column of apart.filter((it) => it > 2 && it < SIZE - 2)) {
        const width = coverage.filter(within(1.6, column)).reduce((sum, it) => sum + it);
        expect(width, `frame ${frame}, column ${column}`).to.be.within(0.75, 1.25);
      }
    });
  });

  it('an outline takes no colour from what has passed behind it', async () => {
    const ball = shape(unwrap(sphere(0.5, 64)), WHITE);
    const bar = shape(upright(4), unlit([0, 0, 0, 1]), [0.3, 0, -1.5]);
    // The bar has just gone behind the ball.
    const [picture] = await orbit(sceneOf(ball, bar), -0.045, { count: 1 });
    for (let y = 26; y < 38; y++) {
      for (let x = 0; x < SIZE; x++) {
        const [red, , , alpha] = picture.pixel(x, y);
        expect(red, `${x}, ${y}`).to.be.at.least(alpha - 2);
      }
    }
  });

  it('a fence keeps its colour when it is seen from its end', async () => {
    const orange = unlit([0.9, 0.5, 0.1, 1]);
    const size = 512;
    const post = upright(SIZE / size);
    const posts = Array.from({ length: 60 }, (_, i) => shape(post, orange, [0, 0, i / 16 - 2]));
    const [picture] = await orbit(sceneOf(...posts), 0.04, { size, count: 1 });
    for (const x of [255, 256]) expectLight(picture.pixel(x, 256), [0.9, 0.5, 0.1], 4);
  });

  it('a wire takes a new colour at once', async () => {
    const wire = shape(upright(1), unlit([1, 0, 0, 1]), [0, 0, 1]);
    const recolor = (i) => i === 0 && updateMaterial(materialOf(wire), { baseColor: [0, 1, 0, 1] });
    for (const picture of await orbit(sceneOf(wire), 0.003, { count: 3, beforeFrame: recolor })) {
      expect(sumOver(picture, [32, 33], ([red]) => red)).to.equal(0);
      expect(sumOver(picture, [32, 33], ([, green]) => green)).to.be.above(150);
    }
  });

  it('a highlight smaller than a pixel keeps its brightness', async () => {
    const ball = shape(unwrap(sphere(0.2, 64)), { metallic: 1, roughness: 0.03 }, [0, 0, 0.6]);
    const sun = light({ type: 'directional', intensity: 0.2 }, [1, 1, 2]);
    const pictures = await orbit(sceneOf(ball, sun), 0.005);
    const sums = pictures.map((it) => sumOver(it, [0, SIZE], ([red]) => byteToLinear(red)));
    expect(Math.min(...sums)).to.be.above(1);
    expect(Math.max(...sums) / Math.min(...sums), `${sums}`).to.be.below(1.1);
  });

  it('a blended decal stays on the face that it lies on', async () => {
    const face = shape(quad(0.9), unlit([0, 0, 0, 1]));
    const decal = shape(quad(0.5), { ...WHITE, alphaMode: 'blend' }, [0, 0, 1e-4]);
    for (const picture of await orbit(sceneOf(face, decal), 0.01, { height: 12 })) {
      expect(picture.at()[0]).to.equal(255);
    }
  });

  it('a wire leaves no trail', async () => {
    const pictures = await orbit(sceneOf(shape(upright(0.5), WHITE, [0, 0, 0.9])), 0.04, {
      count: 1,
    });
    for (let x = 0; x < SIZE; x++) {
      if (Math.abs(x + 0.5 - SIZE / 2) > 2) expect(pictures[0].pixel(x, 32)[3]).to.equal(0);
    }
  });
});

describe('while an object moves', () => {
  failOnGpuErrors();

  it('it leaves no ghost behind', async () => {
    const { frame, settle } = await openScreen(64, { quality: 'auto' });
    const stripes = texture(
      [
        [0, 0, 0, 255],
        [255, 255, 255, 255],
      ],
      { scale: [8, 1] },
    );
    const wall = shape(quad(), unlit([1, 1, 1, 1], { textures: { baseColor: stripes } }));
    const runner = shape(quad(0.2), unlit([1, 0, 0, 1]));
    const scene = sceneOf(wall, runner);
    let picture = await settle(scene);
    for (let i = 0; i < 6; i++) {
      runner.setPosition([i * 0.2 - 0.5, 0, 1]);
      picture = await frame(scene);
    }
    for (let x = 0; x < 39; x++) expect(picture.pixel(x, 32)[0]).to.equal(picture.pixel(x, 32)[1]);
  });
});
