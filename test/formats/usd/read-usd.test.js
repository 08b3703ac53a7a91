import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import sharp from 'sharp';
import { loadModel } from '../../../src/formats/load-model.js';
import { assertNear } from '../../support/model-data.js';
import { extentOf, volumeOf, worldCornersOf } from '../../support/world-corners.js';
import { zipOf } from '../../support/zip-writer.js';
import { loadFiles } from './files.js';
import { layer, shaded, shader, squares, texture } from './usda-text.js';

const PNG = await sharp({ create: { width: 1, height: 1, channels: 3, background: 'red' } })
  .png()
  .toBuffer();
const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));
const load = (text, options) => loadFiles({ 'a.usda': text, 'map.png': PNG }, options);
const cornersIn = async (text) => worldCornersOf(await load(text));
const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join('\n');
const referring = (asset) => layer(`def "A" (references = @${asset}@) {}`);
const PART = layer(squares(), 'defaultPrim = "Squares"');

describe('a USD stage', () => {
  it('is in centimetres unless it says otherwise, and an attribute overrides both', async () => {
    assertNear(extentOf(await cornersIn(layer(squares(), ''))), [0.02, 0.01, 0]);
    const inches = layer(squares(), 'metersPerUnit = 0.0254\nupAxis = "Z"');
    assertNear(extentOf(await cornersIn(inches)), [0.0508, 0, 0.0254]);
    const given = await load(inches, { units: 'm', upAxis: 'y' });
    assertNear(extentOf(worldCornersOf(given)), [2, 1, 0]);
  });

  it('has shapes of the sizes that the schema gives, which face outwards', async () => {
    const cone = await cornersIn(layer('def Cone "A" {\ndouble height = 6\ntoken axis = "X"\n}'));
    assertNear(extentOf(cone), [6, 2, 2]);
    assertNear(volumeOf(cone), 2 * Math.PI, 0.1);
    assertNear(extentOf(await cornersIn(layer('def Capsule "A" {}'))), [1, 1, 2]);
  });

  it('turns the faces of a left-handed mesh', async () => {
    const raised =
      'double3 xformOp:translate = (0, 0, 3)\ntoken[] xformOpOrder = ["xformOp:translate"]';
    assertNear(volumeOf(await cornersIn(layer(squares(raised)))), 2);
    const turned = squares(`${raised}\ntoken orientation = "leftHanded"`);
    assertNear(volumeOf(await cornersIn(layer(turned))), -2);
  });

  it('shares one mesh and one material among instances', async () => {
    const copies = [1, 2, 3].map(
      (n) => `def "A${n}" (instanceable = true; references = @b.usda@</Wall>) {}`,
    );
    const data = await loadFiles({
      'a.usda': layer(copies.join('\n')),
      'b.usda': layer(squares('', 'Wall')),
    });
    assert.deepEqual([data.meshes.length, data.materials.length], [1, 1]);
    assert.equal(worldCornersOf(data).length, 36);
  });

  for (const [interpolation, values, indices, expected] of [
    ['uniform', [0.25, 1], undefined, (_, face) => [0.25, 1][face]],
    ['vertex', [0, 0.5, 1, 0, 0.5, 1], undefined, (x) => x / 2],
    ['varying', [1, 0.5, 0], [2, 1, 0, 2, 1, 0], (x) => x / 2],
    ['faceVarying', [0, 1, 1, 0, 0, 1, 1, 0], undefined, (x, face) => x - face],
    ['faceVarying', [1, 0], [1, 0, 0, 1, 1, 0, 0, 1], (x, face) => x - face],
    ['constant', [0.75], undefined, () => 0.75],
  ]) {
    it(`reads a ${interpolation} primvar${indices ? ' through its indices' : ''}`, async () => {
      const colors = values.map((red) => `(${red}, 0, 0)`);
      const primvar = `color3f[] primvars:displayColor = [${colors}] (interpolation = "${interpolation}")
        ${indices ? `int[] primvars:displayColor:indices = [${indices}]` : ''}`;
      const corners = await cornersIn(layer(squares(primvar)));
      assertNear(
        corners.map(({ color, material }) => (color?.[0] ?? 1) * material.baseColor[0]),
        corners.map(({ position }, at) => expected(position[0], Math.floor(at / 6))),
      );
    });
  }

  for (const name of ['surfaces.usda', 'surfaces.usdc']) {
    it(`gives each subset of ${name} its material, and fills a concave face`, async () => {
      const corners = await cornersIn(sample(name));
      const areaOf = (look) => {
        const own = corners.filter(({ material }) => material.name === look);
        return volumeOf(own.map(({ position: [x, y] }) => ({ position: [x, y, 3] })));
      };
      assertNear([areaOf('Mapped'), areaOf('Painted')], [2, 3]);
      const [{ material, uv }] = corners.filter((corner) => corner.material.name === 'Mapped');
      assertNear([...material.baseColor, ...uv], [1, 0.5, 1, 1, 0, 1]);
    });
  }
});

describe('a UsdPreviewSurface', () => {
  const MAPPED = 'color3f inputs:diffuseColor.connect = </Look/Map.outputs:rgb>';

  it('is not dimmed by the value of an input that has a map', async () => {
    const inputs = `${MAPPED}\ncolor3f inputs:diffuseColor = (0.1, 0.1, 0.1)
      float inputs:metallic.connect = </Look/Map.outputs:b>
      float inputs:roughness.connect = </Look/Map.outputs:g>
      color3f inputs:emissiveColor.connect = </Look/Map.outputs:rgb>`;
    const [material] = (await load(shaded(inputs, texture('Map', 'map.png')))).materials;
    const { baseColor, metallic, roughness, emissive, textures } = material;
    assertNear([...baseColor, metallic, roughness, ...emissive], Array(9).fill(1));
    assert.equal(textures.metallicRoughness.image, textures.baseColor.image);
  });

  it('has that value, with a warning, if the image is missing', async () => {
    const inputs = `${MAPPED}\ncolor3f inputs:diffuseColor = (0.1, 0.2, 0.3)`;
    const data = await load(shaded(inputs, texture('Map', 'lost.png')));
    assertNear(data.materials[0].baseColor, [0.1, 0.2, 0.3, 1]);
    assert.match(messagesOf(data), /lost\.png/);
  });

  it('scales, turns and then shifts its UVs, and wraps each axis', async () => {
    const placed = `float2 inputs:st.connect = </Look/Place.outputs:result>
      token inputs:wrapS = "mirror"\ntoken inputs:wrapT = "clamp"`;
    const transform = `float2 inputs:scale = (2, 3)\nfloat inputs:rotation = 90
      float2 inputs:translation = (0.5, 0.25)`;
    const shaders =
      texture('Map', 'map.png', placed) + shader('Place', 'UsdTransform2d', transform);
    for (const { position, uv, material } of await cornersIn(shaded(MAPPED, shaders))) {
      const { offset, scale, rotation, sampler } = material.textures.baseColor;
      const [u, v, cos, sin] = [
        uv[0] * scale[0],
        uv[1] * scale[1],
        Math.cos(rotation),
        Math.sin(rotation),
      ];
      // KHR_texture_transform's formula on the left, and USD's, counted from the top, on the right.
      assertNear(
        [offset[0] + cos * u + sin * v, offset[1] - sin * u + cos * v],
        [0.5 - 3 * position[1], 1 - (0.25 + 2 * position[0])],
      );
      assert.deepEqual([sampler.wrapU, sampler.wrapV], ['mirror-repeat', 'clamp-to-edge']);
    }
  });

  it('is blended, or cut out if it has a threshold', async () => {
    const modeOf = async (inputs) => (await load(shaded(inputs))).materials[0].alphaMode;
    assert.equal(await modeOf('float inputs:opacityThreshold = 0.5'), 'opaque');
    assert.equal(await modeOf('float inputs:opacity = 0.7'), 'blend');
    assert.equal(
      await modeOf('float inputs:opacity = 0.7\nfloat inputs:opacityThreshold = 0.5'),
      'mask',
    );
  });

  it('is the only shader that is read', async () => {
    const text = shaded('', '', 'PxrSurface').replace(
      'rel ',
      'color3f[] primvars:displayColor = [(0, 1, 0)]\nrel ',
    );
    const data = await load(text);
    assertNear(data.materials[0].baseColor, [0, 1, 0, 1]);
    assert.match(messagesOf(data), /no UsdPreviewSurface/);
  });
});

describe('the files of a USD model', () => {
  it('are found from the layer that names them', async () => {
    const look = shaded(
      'color3f inputs:diffuseColor.connect = </Look/Map.outputs:rgb>',
      texture('Map', '../maps/map.png'),
    );
    const files = {
      'top/a.usda': layer('', 'subLayers = [@..\\parts\\b.usda@]'),
      'parts/b.usda': look,
      'maps/map.png': PNG,
      'top/maps/map.png': 'a namesake',
    };
    for (const data of [await loadFiles(files), await loadModel(zipOf(files, 0))]) {
      assert.equal(messagesOf(data), '');
      assert.ok(data.materials[0].textures.baseColor);
    }
  });

  it('start at the layer that names the others, in text or binary', async () => {
    const parts = {
      'parts/base.usda': sample('parts/base.usda'),
      'parts/triangle.usda': sample('parts/triangle.usda'),
    };
    for (const root of ['composition.usda', 'composition.usdc']) {
      const { nodes } = await loadFiles({ ...parts, [root]: sample(root) });
      assert.ok(
        nodes.some(({ name }) => name === 'Chosen'),
        root,
      );
    }
  });

  it('may have any character in their names', async () => {
    const data = await loadFiles({
      'a.usda': referring('@@my \\@@@ part #1.usda@@'),
      'my @@@ part #1.usda': PART,
    });
    assert.equal(worldCornersOf(data).length, 12);
  });

  it('may be packages', async () => {
    const usdz = zipOf({ 'b.usda': referring('c.usda'), 'c.usda': PART }, 0);
    const { nodes } = await loadFiles({
      'b.usdz': usdz,
      'z.usda': referring('b.usdz').replace('"A"', '"Top"'),
    });
    assert.equal(nodes.find(({ mesh }) => mesh === 0).name, 'Top');
  });

  it('cost only their own part if they are missing, or refer to themselves', async () => {
    for (const [asset, warning] of [
      ['lost.usda', /lost\.usda/],
      ['a.usda', /back to itself/],
    ]) {
      const data = await load(referring(asset) + squares());
      assert.equal(worldCornersOf(data).length, 12);
      assert.match(messagesOf(data), warning);
    }
    await assert.rejects(load(referring('lost.usda')), {
      code: 'invalid-model',
      message: /lost\.usda/,
    });
  });

  it('name the place where they are broken', async () => {
    const code = 'invalid-model';
    await assert.rejects(load(PART.replace('(1, 1, 0)', '(1, 1)')), {
      code,
      message: /line 8.*3 numbers/,
    });
    await assert.rejects(load(PART.slice(0, -3)), { code, message: /cut off/ });
    await assert.rejects(load(sample('skeleton.usdc').subarray(0, 900)), {
      code,
      message: /cut off/,
    });
  });

  it('are refused if their references multiply past a limit', async () => {
    const levels = Array.from({ length: 40 }, (_, n) => {
      const child = (name) => `def "${name}" (references = </L${n + 1}>) {}\n`;
      return `def "L${n}" {\n${child('a')}${child('b')}}\n`;
    });
    const text = layer(levels.join('') + squares('', 'L40'));
    await assert.rejects(load(text, { limits: { maxNodes: 5000 } }), { code: 'limit-exceeded' });
  });
});
