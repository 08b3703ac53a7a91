import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { PNG } from 'pngjs';
import { visitTags } from '../../../src/formats/3mf/xml.js';
import { loadModel } from '../../../src/formats/load-model.js';
import { modelPart, packageOf, sheetPackage, triangleObject } from '../../support/3mf-writer.js';
import { assertNear } from '../../support/model-data.js';
import { firstMesh, partsOf, refuses } from '../../support/polygon-files.js';
import { extentOf, volumeOf, worldCornersOf } from '../../support/world-corners.js';
import { zipOf } from '../../support/zip-writer.js';

/** In the file's own axes. */
const read = (root, others) => loadModel(packageOf(root, others), { upAxis: 'y' });
const cornersIn = async (root, others) => worldCornersOf(await read(root, others));
const png = (colorType) => PNG.sync.write(new PNG({ width: 1, height: 1 }), { colorType });

describe('a 3MF', () => {
  it('has its unit, and +Z up', async () => {
    const sizes = { micron: 4e-6, millimeter: 0.004, centimeter: 0.04, inch: 0.1016, foot: 1.2192 };
    for (const [unit, size] of Object.entries(sizes)) {
      const model = await loadModel(packageOf(modelPart(triangleObject(), undefined, unit)));
      assertNear(worldCornersOf(model)[2].position, [0, 0, -size], size * 1e-6);
    }
  });

  it('places components of other parts, which share their meshes', async () => {
    const component = (x) =>
      `<component p:path="/3D/a%20b.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 ${x} 0 0"/>`;
    const root = modelPart(
      `<object id="1" name="Pair"><components>${component(10)}${component(20)}</components></object>`,
      '<item objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 1"/>',
    );
    const other = modelPart(triangleObject('id="1" name="A &amp; &#xE9;"'), '');
    const model = await read(root, { '3D/a b.model': other });
    assert.equal(model.meshes.length, 1);
    assert.deepEqual(
      model.nodes.map(({ name }) => name),
      ['Pair', 'A & é', 'A & é'],
    );
    assertNear(worldCornersOf(model)[4].position, [40, 8, 1]);
  });

  it('is the same however its XML is spelled, and inside a zip', async () => {
    const text = modelPart(triangleObject());
    const expected = await read(text);
    for (const respelled of [
      `\ufeff${text.replaceAll('\n', '\r\n')}`,
      text.replaceAll('"', "'").replaceAll('=', ' =\n'),
      text.replace(/<(\/?)(?=[a-z])/g, '<$1core:'),
      text.replace(/<(vertex|triangle)( [^>]*)\/>/g, '<$1$2></$1 >'),
      text.replace('4.0', ' +0.4E+001'),
      text.replace('<mesh>', '<mesh><!-- > <vertex x="9"/> --><![CDATA[ > <vertex> ]]><?a > <b ?>'),
      text.replace('<object', '<object partnumber="a > b/"'),
    ]) {
      assert.deepEqual(await read(respelled), expected, respelled);
    }
    const zipped = await loadModel(zipOf({ 'a/b.3mf': packageOf(text) }), { upAxis: 'y' });
    assert.deepEqual(zipped, { ...expected, unpacked: true });
  });

  it('has the same tags wherever its pieces end', async () => {
    const bytes = Buffer.from('<?a?><m:a b="é>"><!-- <c> --><d e=\'-1.5\'/></m:a>');
    for (let cut = 0; cut < bytes.length; cut++) {
      const seen = [];
      const open = (tag) => seen.push([tag.name, tag.text('b') ?? tag.number('e')]);
      assert.ok(await visitTags([bytes.subarray(0, cut), bytes.subarray(cut)], { open }));
      assert.deepEqual(seen, [
        ['a', 'é>'],
        ['d', -1.5],
      ]);
    }
  });

  it('keeps its vertices shared, however many pieces it is unpacked in', async () => {
    const { attributes, indices } = firstMesh(await loadModel(sheetPackage(100)));
    assert.deepEqual([attributes.position.length, indices.length], [101 * 101 * 3, 60_000]);
  });

  it('has beams as cones with flat or round ends', async () => {
    const beam = (cap) =>
      `<b:beamlattice radius="1" cap="${cap}"><b:beams><b:beam v1="0" v2="1"/></b:beams></b:beamlattice>`;
    const [flat, round] = await Promise.all(
      ['butt', 'sphere'].map((cap) =>
        cornersIn(modelPart(triangleObject('id="1"', [], beam(cap)))),
      ),
    );
    assertNear([...extentOf(flat), ...extentOf(round)], [4, 2, 2, 6, 2, 2]);
    assertNear(volumeOf(flat) / (4 * Math.PI), 1, 0.04);
    assertNear(volumeOf(round) / ((4 + 4 / 3) * Math.PI), 1, 0.04);
  });

  const text = modelPart(triangleObject());
  const uses = (id, part) =>
    `<object id="${id}"><components><component objectid="${part}"/><component objectid="${part}"/></components></object>`;
  for (const [fault, root, message] of [
    [
      'a vertex out of range',
      text.replace('v3="2"', 'v3="3"'),
      /names vertex 3, but its mesh has 3/,
    ],
    ['a word for a number', text.replace('4.0', 'four'), /vertex 1 is not three numbers/],
    ['a cut-off part', text.slice(0, -20), /3dmodel\.model: it is not whole/],
    ['a missing object', text.replace('objectid="1"', 'objectid="2"'), /no object 2/],
    ['a missing part', text.replace('<item', '<item p:path="/a"'), /lacks \/a/],
    ['a cycle', modelPart(uses(1, 1)), /component of itself/],
    ['no geometry', modelPart('', ''), /nothing to draw/],
  ]) {
    it(`is refused for ${fault}`, () => refuses(read(root), 'invalid-model', message));
  }

  it('is held to the limits', async () => {
    const doubling = Array.from({ length: 40 }, (_, level) => uses(level + 1, level + 2)).join('');
    const bomb = packageOf(modelPart(doubling + triangleObject('id="41"')));
    await refuses(loadModel(bomb, { limits: { maxNodes: 500 } }), 'limit-exceeded', /maxNodes/);
    const sheet = sheetPackage(30);
    for (const limit of ['maxBytes', 'maxDecodedBytes']) {
      const limits = { [limit]: sheet.length + 1 };
      await refuses(loadModel(sheet, { limits }), 'limit-exceeded', new RegExp(limit));
    }
  });
});

describe("a 3MF's properties", () => {
  const BASES =
    '<basematerials id="2"><base name="Red" displaycolor="#FF0000"/><base name="Glass" displaycolor="#00808033"/></basematerials>';
  const COLORS =
    '<m:colorgroup id="3"><m:color color="#FF0000"/><m:color color="#00FF0080"/></m:colorgroup>';
  const MAP =
    '<m:texture2d id="4" path="/a.png" tilestyleu="mirror"/><m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="2" v="0.25"/></m:texture2dgroup>';
  const withProperties = (resources, triangles, image = png(6)) =>
    read(
      modelPart(
        BASES + COLORS + MAP + resources + triangleObject('id="1" pid="2" pindex="0"', triangles),
      ),
      { 'a.png': image },
    );

  it("are a triangle's own, or else its object's", async () => {
    const { materials } = await withProperties('', ['', 'p1="1"', 'pid="3" p1="1"']);
    assert.deepEqual(
      materials.map(({ name, alphaMode }) => name + alphaMode),
      ['Redopaque', 'Glassblend', 'opaque'],
    );
    assertNear(
      materials.flatMap(({ baseColor }) => baseColor),
      [1, 0, 0, 1, 0, 0.21586, 0.21586, 0.2, 0, 1, 0, 1],
      1e-5,
    );
  });

  it('give colours and UVs to corners', async () => {
    const model = await withProperties('', [
      'pid="3" p1="0" p2="1" p3="0"',
      'pid="5" p1="0" p2="1" p3="0"',
    ]);
    const corners = worldCornersOf(model);
    assert.deepEqual(
      [corners[0].color, corners[1].color],
      [
        [1, 0, 0, 1],
        [0, 1, 0, 1],
      ],
    );
    assert.deepEqual(
      [corners[3].uv, corners[4].uv],
      [
        [0, 1],
        [2, 0.75],
      ],
    );
    const { wrapU, wrapV } = corners[3].material.textures.baseColor.sampler;
    assert.deepEqual([wrapU, wrapV], ['mirror-repeat', 'repeat']);
  });

  it('mix as composites, and take display properties', async () => {
    const resources =
      '<m:compositematerials id="6" matid="2" matindices="0 1" displaypropertiesid="7"><m:composite values="3 1"/></m:compositematerials><m:pbmetallicdisplayproperties id="7"><m:pbmetallic metallicness="1" roughness="0.2"/></m:pbmetallicdisplayproperties>';
    const [{ baseColor, metallic, roughness }] = (
      await withProperties(resources, ['pid="6" p1="0"'])
    ).materials;
    assertNear([baseColor[0], metallic, roughness], [0.75, 1, 0.2]);
  });

  it('lie in layers, which are merged where one material can do', async () => {
    const layered = (pids, method, image) =>
      withProperties(
        `<m:multiproperties id="6" pids="${pids}" blendmethods="${method}"><m:multi pindices="0 1"/></m:multiproperties>`,
        ['pid="6" p1="0"'],
        image,
      );
    const looks = (model) =>
      partsOf(model)
        .map(({ material }) => model.materials[material])
        .map(({ alphaMode, textures }) => [alphaMode, !!textures.baseColor]);
    assertNear(worldCornersOf(await layered('2 3', 'mix'))[0].color, [127 / 255, 128 / 255, 0, 1]);
    assert.deepEqual(looks(await layered('3 5', 'mix')), [
      ['opaque', false],
      ['blend', true],
    ]);
    assert.deepEqual(looks(await layered('3 5', 'mix', png(2))), [['opaque', true]]);
    const tinted = await layered('3 5', 'multiply');
    assert.deepEqual(looks(tinted), [['opaque', true]]);
    assert.deepEqual(worldCornersOf(tinted)[0].color, [1, 0, 0, 1]);
  });

  it('cost only themselves when they are missing', async () => {
    const { warnings, meshes } = await withProperties('', ['', 'p1="7"', 'pid="9" p1="0"']);
    assert.equal(meshes[0].parts.length, 3);
    assert.match(warnings[0].message, /property that it does not define/);
  });
});

describe("a slicer's project", () => {
  const setting = (key, value) => `<metadata key="${key}" value="${value}"/>`;
  const bambuColors = (colors) => ({
    'Metadata/project_settings.config': JSON.stringify({ filament_colour: colors }),
  });
  const RGB = bambuColors(['#FF0000', '#00FF00', '#0000FFFF']);
  const shown = (model) =>
    model.nodes
      .filter(({ mesh, hidden }) => mesh !== undefined && !hidden)
      .map(({ name, mesh }) => [
        name,
        model.materials[model.meshes[mesh].parts[0].material].baseColor.join(''),
      ]);

  it("from Bambu Studio has each part's name and filament, and hides modifiers", async () => {
    const component = '<component p:path="/3D/a.model" objectid="2"/>';
    const part = (subtype, settings) => `<part id="2" subtype="${subtype}">${settings}</part>`;
    const parts = [
      part('normal_part', setting('name', 'Lid') + setting('extruder', 0)),
      part('normal_part', setting('name', 'Knob') + setting('extruder', 3)),
      part('modifier_part', ''),
      part('negative_part', ''),
    ];
    const model = await read(
      modelPart(`<object id="1"><components>${component.repeat(4)}</components></object>`),
      {
        ...RGB,
        '3D/a.model': modelPart(triangleObject('id="2"'), ''),
        'Metadata/model_settings.config': `<config><object id="1">${setting('extruder', 2)}${parts.join('')}</object><plate>${setting('name', 'x')}</plate></config>`,
      },
    );
    assert.deepEqual(shown(model), [
      ['Lid', '0101'],
      ['Knob', '0011'],
    ]);
    assert.match(model.warnings[0].message, /negative volumes/);
  });

  it("from PrusaSlicer has a node for each volume, in its extruder's or filament's colour", async () => {
    const volume = (at, settings) => `<volume firstid="${at}" lastid="${at}">${settings}</volume>`;
    const volumes = [
      volume(0, setting('name', 'Body')),
      volume(1, setting('name', 'Text') + setting('extruder', 2)),
      volume(2, setting('volume_type', 'SupportBlocker')),
    ];
    const model = await read(modelPart(triangleObject('id="1"', ['', '', ''])), {
      'Metadata/Slic3r_PE.config':
        '; extruder_colour = "#FF0000";""\r\n; filament_colour = #FFFFFF;#0000FF\r\n',
      'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volumes.join('')}</object></config>`,
    });
    assert.deepEqual(shown(model), [
      ['Body', '1001'],
      ['Text', '0011'],
    ]);
    assert.deepEqual(
      partsOf(model).map(({ mesh }) => mesh.indices.length),
      [3, 3, 3],
    );
  });

  /** The corners that each filament has, as x and y. */
  async function painted(attribute, others) {
    const corners = await cornersIn(modelPart(triangleObject('id="1"', [attribute])), others);
    const byFilament = {};
    for (const { material, position } of corners) {
      const filament = material.name.replace('Filament ', '');
      byFilament[filament] = `${byFilament[filament] ?? ''} ${position[0]}${position[1]}`.trim();
    }
    return byFilament;
  }

  // The corners are those of perform_split in PrusaSlicer's TriangleSelector.cpp.
  for (const [text, expected] of [
    ['8', { 2: '00 40 04' }],
    ['0C', { 3: '00 40 04' }],
    ['80C1', { 2: '00 40 22', 3: '22 04 00' }],
    ['805', { 2: '40 04 02', 1: '02 00 40' }],
    ['480CA', { 1: '04 02 22', 2: '02 00 22', 3: '00 40 22' }],
    ['80C403', { 2: '00 20 02', 3: '20 40 22', 1: '20 22 02 22 04 02' }],
    ['80C101', { 2: '00 40 31', 3: '31 22 00', 1: '22 04 00' }],
  ]) {
    it(`is painted by ${text}`, async () => {
      assert.deepEqual(await painted(`paint_color="${text}"`, RGB), expected);
    });
  }

  it('has filaments past the 16th, as each slicer writes them', async () => {
    const many = bambuColors(Array(20).fill('#FFFFFF'));
    assert.deepEqual(Object.keys(await painted('paint_color="1FC"', many)), ['19']);
    assert.deepEqual(Object.keys(await painted('slic3rpe:mmu_segmentation="12EC"')), ['35']);
  });
});
