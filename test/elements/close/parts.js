import assert from 'node:assert/strict';
import { it } from 'node:test';
import { needsTestData } from '../../support/site.js';
import { assertNear } from '../viewer/shared-page.js';
import { MIDDLE, SIZE } from './driver.js';

const FRONT = 'camera-orbit="0deg 90deg auto"';
const ROW = `src="/row.gltf" ${FRONT}`;
const FACES = [-1, 0, 1].map((x) => [x, 0, 0.5]);

function nameOf(color) {
  if (Math.min(...color) > 200) return 'pale';
  if (Math.max(...color) < 90) return 'dark';
  return Math.min(...color) > 100
    ? 'tinted'
    : ['red', 'green', 'blue'][color.indexOf(Math.max(...color))];
}

/** Blue covers about half of the pixel or more, over white or red. */
const isHalfInked = ([red, , blue]) => blue > 128 && red < 188;

/** How far each blue pixel is from the middle of the picture. */
function inkedRadii(picture) {
  const pixels = Array.from({ length: SIZE * SIZE }, (_, at) => [
    (at % SIZE) + 0.5,
    Math.floor(at / SIZE) + 0.5,
  ]);
  return pixels
    .filter((pixel) => isHalfInked(picture.pixel(pixel)))
    .map(([x, y]) => Math.hypot(x - MIDDLE[0], y - MIDDLE[1]));
}

/** How many pixels' worth of pure blue a column or a row of the picture has. */
function inkAlong(picture, pixelAt) {
  const pixels = Array.from({ length: SIZE }, (_, at) => picture.pixel(pixelAt(at)));
  return pixels.filter(([red, , blue]) => blue - red > 110).length;
}

export function looks(driver) {
  const names = async () => (await driver.colorsAt(...FACES)).map(nameOf);
  const change = (name, values) =>
    driver.run(
      (viewer, ...given) => void Object.assign(viewer.model.getNodeByName(given[0]), given[1]),
      name,
      values,
    );

  it('colours, fades and ghosts one of the nodes that share a material', async () => {
    await driver.show(ROW);
    await change('Pair', { color: 'lime' });
    await change('Right', { color: [0, 0, 1] });
    assert.deepEqual(await names(), ['red', 'green', 'blue']);
    await change('Pair', { color: null });
    await change('Left', { opacity: 0.3 });
    assert.deepEqual(await names(), ['tinted', 'red', 'blue']);
    const read = await driver.run(
      (viewer, at) => {
        const { materials, extras } = viewer.model.getNodeByName('Left');
        return [materials.map(({ name }) => name), extras, viewer.materialFromPoint(...at).name];
      },
      await driver.pixelOf(FACES[0]),
    );
    assert.deepEqual(read, [['Red'], { sku: 7 }, 'Red']);

    await driver.set({ variantName: 'Blue' });
    await driver.run(({ model }) =>
      model.getMaterialByName('Blue').pbrMetallicRoughness.setBaseColorFactor('lime'),
    );
    const [faded] = await driver.colorsAt(FACES[0]);
    assert.ok(
      faded[1] > faded[2] + 20 && faded[2] > 100,
      `it follows the variant and its material: ${faded}`,
    );

    await change('Left', { opacity: 1 });
    await change('Pair', { ghosted: true });
    assert.deepEqual(await names(), ['green', 'pale', 'pale']);
    assert.ok((await driver.colorsAt(FACES[1]))[0][0] < 252, 'a ghost shows');
    await driver.set({ cameraOrbit: '90deg 90deg auto' });
    assert.equal(await driver.nodeAt(MIDDLE), 'Left');
  });

  it('replaces the colour of an image with holes, and keeps the holes', async () => {
    for (const mode of ['MASK', 'BLEND']) {
      await driver.show(
        `src="/leaf-${mode}.gltf" ${FRONT}`,
        '<taos-node name="Block0" color="lime"></taos-node>',
      );
      const halves = [-0.25, 0.25].map((x) => [x, 0, 0.5]);
      assert.deepEqual((await driver.colorsAt(...halves)).map(nameOf), ['pale', 'green'], mode);
    }
  });

  it('keeps a material inside a node to that node', async () => {
    await driver.show(
      ROW,
      `<taos-node name="Pair"><taos-material name="Red" color="lime"></taos-material></taos-node>
       <taos-node name="Right" color="blue"></taos-node>`,
    );
    assert.deepEqual(await names(), ['red', 'green', 'blue']);
    await driver.run((viewer) => {
      viewer.querySelector('taos-material').name = 'Blue';
      Object.assign(viewer.lastElementChild, { color: null, ghosted: true });
    });
    assert.deepEqual(await names(), ['red', 'red', 'pale']);
    await driver.run((viewer) => viewer.replaceChildren());
    assert.deepEqual(await names(), ['red', 'red', 'red']);
  });
}

export function lines(driver) {
  const across = (picture) => inkAlong(picture, (x) => [x, SIZE / 2]);

  it('outlines in the colour asked for', async () => {
    await driver.show(`${ROW} outline-color="blue"`, '<taos-node name="Left" outline></taos-node>');
    assertNear(across(await driver.picture()), 2 * 2, 2);
  });

  it('draws the edges of a loaded model, and they follow hiding, moving and sections', async () => {
    await driver.show(`${ROW} projection="orthographic" edges edge-color="blue" line-width="3"`);
    assertNear(across(await driver.picture()), 4 * 3, 2, 'four uprights:');
    await driver.run(({ model }) => (model.getNodeByName('Left').visible = false));
    assertNear(across(await driver.picture()), 3 * 3, 2, 'hidden:');
    await driver.run(({ model }) => (model.getNodeByName('Middle').position = [-0.5, 0, 0]));
    assertNear(across(await driver.picture()), 4 * 3, 2, 'moved:');
    await driver.set({ section: '1 0 0 1' });
    assertNear(across(await driver.picture()), 4 * 3, 2, 'cut, with a line at the cut:');
    const exported = await driver.run(async (viewer) =>
      JSON.parse(await (await viewer.exportScene({ binary: false })).text()),
    );
    assert.equal(exported.meshes.length, 1);
    await driver.set({ edges: false });
    assert.equal(across(await driver.picture()), 0);
  });

  it('draws the silhouette of a round part from any side, and none of its facets', async () => {
    await driver.show(
      'edge-color="blue" line-width="3"',
      '<taos-asset src="/drum.obj" edges></taos-asset>',
    );
    for (const theta of [0, 100]) {
      await driver.set({ cameraOrbit: `${theta}deg 90deg auto` });
      assertNear(across(await driver.picture()), 2 * 3, 2);
    }
  });

  it('draws one line around a rough scan, solid or faded, and none around what has no edges', async () => {
    await driver.show(
      `src="/boulder.glb" ${FRONT} edges edge-color="blue" line-width="2"`,
      '<taos-node name="Ball"></taos-node>',
    );
    const assertRing = async (message) => {
      const picture = await driver.picture();
      const { radius, fov } = await driver.view();
      const ring = (SIZE / 2) * (Math.tan(Math.asin(1 / radius)) / Math.tan((fov * Math.PI) / 360));
      const strays = inkedRadii(picture).filter((it) => Math.abs(it - ring) > 5);
      assert.deepEqual(strays, [], message);
      assertNear(inkedRadii(picture).length / (2 * Math.PI * ring), 2, 0.4, message);
    };
    await assertRing('solid:');
    await driver.run((viewer) => (viewer.firstChild.opacity = 0.9));
    await assertRing('faded:');
    await driver.run((viewer) => {
      viewer.innerHTML = '<taos-primitive size="1" position="1 0 1" color="red"></taos-primitive>';
    });
    assertNear(across(await driver.picture()), 2, 1, 'a block hides one side:');
  });

  it('lines a cap where it meets the surface, and another cap', async () => {
    await driver.show(
      'src="/cube.gltf" camera-orbit="45deg 90deg auto" projection="orthographic" section="1 0 0 0.2" edges edge-color="blue" line-width="3"',
    );
    assertNear(across(await driver.picture()), 3 * 3, 2);
    await driver.set({ section: '1 0 0 0.2; 0 0 1 0.2' });
    assertNear(across(await driver.picture()), 3 * 3, 2);
  });

  it('settles only once all of a large assembly has its edges', async () => {
    await driver.show(
      'src="/heap.gltf" camera-orbit="45deg 90deg auto" edge-color="blue" line-width="3"',
    );
    await driver.set({ edges: true });
    assertNear(across(await driver.picture()), 3 * 3, 2);
  });

  it("widens and picks a file's own lines", async () => {
    await driver.show(`src="/wire.obj" ${FRONT}`, '<taos-material color="blue"></taos-material>');
    const beside = [MIDDLE[0], MIDDLE[1] + 5];
    assert.deepEqual([await driver.nodeAt(MIDDLE), await driver.nodeAt(beside)], ['Wire', null]);
    await driver.set({ lineWidth: 12 });
    assertNear(
      inkAlong(await driver.picture(), (y) => [SIZE / 2, y]),
      12,
      1,
    );
    assert.equal(await driver.nodeAt(beside), 'Wire');
    assertNear(await driver.surfaceAt(beside), [0, 0, 0], 1e-6);
  });
}

export function takingApart(driver) {
  it('explodes along the tree, with hotspots and measures on their parts', async () => {
    await driver.show(
      ROW,
      `<i slot="hotspot-a" data-position="1.2 0 0.5"></i>
       <taos-measure from="-1.4 0 0.5" to="-0.6 0 0.5"></taos-measure>
       <taos-measure from="-1 0 0.5" to="0 0 0.5"></taos-measure>`,
    );
    const read = () =>
      driver.run((viewer) => [
        ...['Left', 'Middle', 'Right'].map(
          (name) => viewer.model.getNodeByName(name).bounds.min[0] + 0.5,
        ),
        viewer.queryHotspot('hotspot-a').position.x,
        ...[...viewer.querySelectorAll('taos-measure')].map(({ distance }) => distance),
      ]);
    await driver.set({ explode: 1 });
    // The pair moves as one by 0.5, and then its two blocks by 0.35 each.
    assertNear(await read(), [-2, 0.15, 1.85, 2.05, 0.8, 2.15], 1e-6);
    const [left] = await driver.pixelOf([-2.5, 0, 0.5]);
    assert.ok(left > 0, 'the camera holds the parts');
    await driver.run((viewer) =>
      viewer.querySelectorAll('taos-measure').forEach((it) => (it.hidden = true)),
    );
    assert.deepEqual((await driver.colorsAt([-1, 0, 0], [-2, 0, 0.5])).map(nameOf), [
      'pale',
      'red',
    ]);
    await driver.set({ explode: 0 });
    assertNear(await read(), [-1, 0, 1, 1.2, 0.8, 1], 1e-9);
  });

  it('caps each of several planes', async () => {
    await driver.show(
      'src="/cube.gltf" camera-orbit="45deg 55deg auto" section="1 0 0 0.2; 0 1 0 0.1; 0 0 -1 0.3"',
    );
    const caps = [
      [0.2, -0.2, 0.1],
      [-0.15, 0.1, 0.1],
    ];
    for (const cap of caps)
      assertNear(await driver.surfaceAt(await driver.pixelOf(cap)), cap, 1e-3);
    const colors = await driver.colorsAt(...caps, [0.4, 0.05, -0.45]);
    assert.deepEqual(colors.map(nameOf), ['red', 'red', 'pale']);
  });

  it('lights a room on a large site as it does alone', needsTestData, async () => {
    const pictures = [];
    for (const name of ['house', 'site']) {
      await driver.show(
        `src="/test-data/inputs/${name}.obj" camera-mode="walk" camera-position="-2 1.7 2" camera-target="1 0 -0.5" environment-intensity="0.2"`,
        '<taos-light direction="-1 -0.8 0.1" intensity="3" shadow></taos-light>',
      );
      pictures.push(await driver.picture());
    }
    const [patch, shade] = await driver.colorsAt([1, 0.1, 0.1], [0, 0.1, 1.6]);
    assert.ok(patch[0] > shade[0] + 60, `the sun's patch is ${patch}, beside ${shade}`);
    // Above this is the window, through which the site shows.
    for (const picture of pictures) picture.data = picture.data.subarray(3 * SIZE * SIZE * 0.35);
    const distance = pictures[0].distanceTo(pictures[1]);
    assert.ok(distance < 8, `${distance} apart`);
  });
}
