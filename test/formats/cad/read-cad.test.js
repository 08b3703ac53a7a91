import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { ROOT, TEST_DATA } from '../../../scripts/paths.mjs';
import { loadModel } from '../../../src/formats/load-model.js';
import { boundsOfPositions } from '../../../src/geometry/bounds.js';
import { readCadWithoutWorkers, startOcct } from '../../support/cad.js';
import { assertNear } from '../../support/model-data.js';
import { refuses } from '../../support/polygon-files.js';
import { needsTestData } from '../../support/site.js';
import { stepOf } from '../../support/step-writer.js';
import { extentOf, volumeOf, worldCornersOf } from '../../support/world-corners.js';
import { zipOf } from '../../support/zip-writer.js';

readCadWithoutWorkers();

const SAMPLES = join(ROOT, 'node_modules/occt-import-js/test/testfiles');

/** In the file's own axes. */
const read = (source, options) =>
  loadModel(typeof source === 'string' ? Buffer.from(source) : source, { upAxis: 'y', ...options });

function boundsOf(corners, scale = 1000) {
  const { min, max } = boundsOfPositions(corners.flatMap(({ position }) => position));
  return [...min, ...max].map((length) => length * scale);
}

/** The names of the nodes, with children in brackets. */
function treeOf({ nodes, scenes }) {
  const named = ({ name, children }) =>
    name + (children.length > 0 ? `(${children.map((child) => named(nodes[child]))})` : '');
  return named(nodes[scenes[0].nodes[0]]).slice(1, -1);
}

const brick = (name = 'Brick') =>
  stepOf((step) => step.product(name, [step.box([1, 2, 3], name).solid]));

describe('a STEP file', () => {
  it('has its unit, and +Z up, unless the page says otherwise', async () => {
    const inches = stepOf((step) => step.product('', [step.box([1, 2, 3]).solid], step.inches));
    const corners = worldCornersOf(await read(inches, { upAxis: 'auto' }));
    assertNear(boundsOf(corners), [0, 0, -50.8, 25.4, 76.2, 0], 1e-4);
    assertNear(volumeOf(corners) / 0.0254 ** 3, 6, 1e-4);
    assertNear(extentOf(worldCornersOf(await read(inches, { units: 'm' }))), [1, 2, 3], 1e-6);
  });

  for (const reversed of [false, true]) {
    it(`has a tree whose parts share meshes, with the ${reversed ? 'assembly' : 'part'} named first`, async () => {
      const text = stepOf((step) => {
        const part = step.product('Brick', [step.box([1, 2, 3]).solid]);
        const [wall, house] = [step.product('Wall', [], step.inches), step.product('House')];
        step.place(part, wall, step.frame([1, 0, 0], [0, 0, 1], [0, 1, 0]), reversed);
        for (const z of [0, 10]) step.place(wall, house, step.frame([0, 0, z]), reversed);
      });
      const model = await read(text);
      assert.deepEqual([treeOf(model), model.meshes.length], ['House(Wall(Brick),Wall(Brick))', 1]);
      assertNear(boundsOf(worldCornersOf(model)), [23.4, 0, 0, 25.4, 1, 13], 1e-4);
    });
  }

  it('has a node for each body, and the colours of bodies and faces in placed parts', async () => {
    const text = stepOf((step) => {
      const [lid, pane] = [step.box([1, 1, 1], 'Lid'), step.box([2, 2, 2], 'Pane')];
      step.paint(lid.solid, 'cyan');
      step.paint(lid.faces[2], [1, 0.5, 0]);
      step.paint(pane.solid, [0, 0, 1], 0.75);
      step.place(
        step.product('Jar', [lid.solid, pane.solid]),
        step.product('Shelf'),
        step.frame([5, 0, 0]),
      );
    });
    const model = await read(text);
    assert.equal(treeOf(model), 'Shelf(Jar(Lid,Pane))');
    assertNear(
      model.materials.flatMap(({ baseColor }) => baseColor),
      [0, 1, 1, 1, 1, 0.21404, 0, 1, 0, 0, 1, 0.25],
      1e-5,
    );
    assert.equal(model.materials[2].alphaMode, 'blend');
    const orange = worldCornersOf(model).filter(({ material }) => material.baseColor[0] === 1);
    assertNear(boundsOf(orange), [5, 0, 1, 6, 1, 1], 1e-4);
  });

  it('keeps the detail of a body far from the origin', async () => {
    const far = stepOf((step) => step.product('', [step.box([0.25, 1, 1], '', [1e8, 0, 0]).solid]));
    assertNear(extentOf(worldCornersOf(await read(far))), [0.00025, 0.001, 0.001], 1e-8);
  });

  it('is the same however it is spelled', async () => {
    const text = brick();
    const expected = await read(text);
    for (const respelled of [
      `\ufeff${text.replaceAll('\n', '\r\n')}`,
      text.replaceAll('\n', '\r'),
      text.replace(/DATA;[^]*/, (data) => data.replaceAll('\n', '').replace(/.{72}/g, '$&\n')),
      text.replace(/DATA;[^]*/, (data) => data.replace(/[=(),;]/g, ' $& ')),
      text.replace(/^#\d+=/gm, "/* it's #1=A(); */$&/* ; */"),
      text.replace("FILE_NAME(''", "FILE_NAME('Ann's #2=; files'"),
    ]) {
      assert.deepEqual(await read(respelled), expected, respelled);
    }
  });

  it('has names in any script', async () => {
    for (const [written, name] of [
      [String.raw`\X2\87BA6BCD\X0\ \X\E9\S\d\\`, '螺母 éä\\'],
      ["Pin (1/2''), #3;", "Pin (1/2'), #3;"],
      ["Ann's Büchse", "Ann's Büchse"],
    ]) {
      const model = await read(brick(written));
      assert.deepEqual([treeOf(model), model.warnings], [name, []]);
    }
  });

  it('reports progress for each body, and stops when it is cancelled', async () => {
    const text = stepOf((step) =>
      step.product(
        '',
        [1, 2, 3, 4].map((size) => step.box([size, 1, 1]).solid),
      ),
    );
    const seen = [];
    await read(text, { onProgress: (fraction) => seen.push(fraction) });
    assert.deepEqual(
      seen.slice(-5).map((fraction) => Math.round(fraction * 4)),
      [1, 2, 3, 4, 4],
    );
    const stopper = new AbortController();
    const onProgress = (fraction) => fraction > 0.2 && stopper.abort();
    await assert.rejects(read(text, { onProgress, signal: stopper.signal }), {
      name: 'AbortError',
    });
  });

  it('shows its other bodies if one is broken', async () => {
    const text = stepOf((step) => {
      step.product('', [step.box([1, 1, 1]).solid, step.add(`MANIFOLD_SOLID_BREP('Ghost',#9999)`)]);
    });
    const { meshes, warnings } = await read(text);
    assert.equal(meshes.length, 1);
    assert.match(warnings[0].message, /at Ghost: some faces could not/);
  });

  const doubling = (levels) =>
    stepOf((step) => {
      let part = step.product('', [step.box([1, 1, 1]).solid]);
      for (let level = 0; level < levels; level++) {
        const pair = step.product('');
        for (let use = 0; use < 2; use++) step.place(part, pair);
        part = pair;
      }
    });
  const loop = stepOf((step) => {
    const part = step.product('Loop', [step.box([1, 1, 1]).solid]);
    for (const assembly of [part, step.product('')]) step.place(part, assembly);
  });
  const triangles = stepOf((step) => step.product('', [step.add(`TESSELLATED_SOLID('',(),$)`)]));
  for (const [fault, text, code, message] of [
    ['an early end', brick().slice(0, 2000), 'invalid-model', /cut short/],
    ['no shape', stepOf((step) => step.product('')), 'invalid-model', /no solids or surfaces/],
    ['a cycle', loop, 'invalid-model', /Loop: this assembly is a part of itself/],
    ['stored triangles', triangles, 'unsupported-extension', /stored as triangles/],
    ['too many nodes', doubling(40), 'limit-exceeded', /maxNodes/],
  ]) {
    it(`is refused for ${fault}`, () =>
      refuses(read(text, { limits: { maxNodes: 500 } }), code, message));
  }
});

describe('a STEP assembly of several files', () => {
  const referring = (name, ...files) =>
    stepOf((step) => {
      const assembly = step.product(name);
      for (const file of files)
        step.place(step.external(file.slice(-5), file), assembly, step.frame([10, 0, 0]));
    });
  const top = referring('Top', 'parts/a.stp', 'c.stp');
  const parts = { 'parts/a.stp': referring('A', 'b.stp', '../c.stp'), 'parts/b.stp': brick() };

  it('finds each from the file that names it, and reads it once', async () => {
    const model = await read(zipOf({ 'c.stp': brick(), 'top.stp': top, ...parts }));
    assert.deepEqual([treeOf(model), model.meshes.length], ['Top(a.stp(b.stp,c.stp),c.stp)', 2]);
    assertNear(boundsOf(worldCornersOf(model)), [10, 0, 0, 21, 2, 3], 1e-4);
  });

  it('says which are missing, and fails if that leaves nothing', async () => {
    const { warnings } = await read(zipOf({ 'top.stp': top, ...parts }));
    assert.match(warnings[0].message, /external parts could not be had: .*c\.stp\./);
    await refuses(read(top), 'network', /external parts could not be had: c\.stp, parts\/a\.stp/);
  });

  it('is refused if a file refers to itself', () =>
    refuses(read(zipOf({ 'a.stp': referring('A', 'a.stp') })), 'invalid-model', /part of itself/));
});

describe('CAD files from real programs', () => {
  const sample = (path) => readFileSync(join(SAMPLES, path));

  it('measure alike in inches, millimetres and metres', async () => {
    for (const unit of ['in', 'mm', 'm']) {
      const model = await read(sample(`cube-units/cube-${unit}.step`));
      assertNear(extentOf(worldCornersOf(model)), [1, 1, 1], 1e-6);
    }
  });

  it('may be IGES, in its own unit', async () => {
    const cube = sample('cube-10x10mm/Cube 10x10.igs');
    assertNear(volumeOf(worldCornersOf(await read(cube))) * 1e9, 1000, 1e-3);
    const inches = String(cube).replace('2,2HMM,', '1,2HIN,');
    assertNear(extentOf(worldCornersOf(await read(inches))), [0.254, 0.254, 0.254], 1e-6);
    assertNear(extentOf(worldCornersOf(await read(inches, { units: 'm' }))), [10, 10, 10], 1e-5);
    await refuses(read(cube.subarray(0, 400)), 'invalid-model', /IGES file that is damaged/);
  });

  /** Open CASCADE reads the whole file, with its own code for assemblies. */
  async function assertAsWhole(bytes) {
    const { meshes } = (await startOcct()).ReadStepFile(bytes, { linearUnit: 'meter' });
    const theirs = meshes.flatMap(({ index, attributes }) =>
      index.array.map((at) => ({ position: attributes.position.array.slice(at * 3, at * 3 + 3) })),
    );
    const ours = worldCornersOf(await read(bytes));
    const scale = 1 / Math.max(...extentOf(theirs));
    assertNear(boundsOf(ours, scale), boundsOf(theirs, scale), 0.002);
    assertNear(volumeOf(ours) / volumeOf(theirs), 1, 0.005);
  }

  for (const name of ['as1-tu-203', 'as1_pe_203', 'dm1-id-214', 'dm1-pe-214']) {
    it(`lie as Open CASCADE has them: ${name}`, () => assertAsWhole(sample(`cax-if/${name}.stp`)));
  }

  it('have the right side of an outline through the poles of a sphere', needsTestData, async () => {
    const file = readFileSync(join(TEST_DATA, 'formats/step/s1-c5-214/HEAD_BACK.stp'));
    // The back half of a ball of radius 60 about x = 250, on a neck that starts at 180.
    assertNear(boundsOf(worldCornersOf(await read(file))), [180, -60, -60, 250, 60, 60], 0.1);
  });

  it('may be a dropped folder of parts', needsTestData, async () => {
    const folder = join(TEST_DATA, 'formats/step/s1-c5-214');
    const files = readdirSync(folder).map(
      (name) => new File([readFileSync(join(folder, name))], name),
    );
    // From Open CASCADE's own reading of external references.
    assertNear(boundsOf(worldCornersOf(await read(files))), [-199, -74, -83.7, 262, 74, 73], 0.1);
  });
});
