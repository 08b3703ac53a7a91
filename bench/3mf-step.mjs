// node bench/3mf-step.mjs [PATTERN]: after a build, times our readers from bytes to meshes in a
// browser, beside three's 3MFLoader and a plain call of occt-import-js.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import { launchChrome } from '../scripts/browser.mjs';
import { DIST, ROOT, TEST_DATA } from '../scripts/paths.mjs';
import { startServer } from '../scripts/static-server.mjs';
import { sheetPackage } from '../test/support/3mf-writer.js';
import { stepOf } from '../test/support/step-writer.js';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const wanted = new RegExp(process.argv[2] ?? '', 'i');

const partsAssembly = (count) =>
  stepOf((step) => {
    const assembly = step.product('');
    for (let index = 0; index < count; index++) {
      const { solid, faces } = step.box([1, 2, 1 + index]);
      step.paint(faces[0], 'red');
      const part = step.product('', [solid]);
      for (let use = 0; use < 10; use++)
        step.place(part, assembly, step.frame([index, use * 3, 0]));
    }
  });

const folder = join(TEST_DATA, 'formats');
const FILES = [
  ...JSON.parse(readFileSync(join(folder, 'index.json')))
    .filter(({ path, companions }) => /^(3mf|step)\//.test(path) && !companions)
    .map(({ path }) => [basename(path), () => readFileSync(join(folder, path))]),
  ['100,000 triangles.3mf', () => sheetPackage(224)],
  ['1,000,000 triangles.3mf', () => sheetPackage(707)],
  ['20 parts used 10 times.step', () => partsAssembly(20)],
  ['200 parts used 10 times.step', () => partsAssembly(200)],
];

const [three] = buildSync({
  stdin: { contents: "export * from 'three/addons/loaders/3MFLoader.js'", resolveDir: ROOT },
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles;

/** Runs in a new page. In the first load, ours fetches its reader, and either compiles Open CASCADE. */
async function timeTwoLoads(reader, name) {
  const bytes = await (await fetch('/file')).arrayBuffer();
  let read;
  if (reader === 'taos') {
    const { loadModel } = await import('/dist/engine.js');
    read = () => loadModel(bytes);
  } else if (name.endsWith('.3mf')) {
    const { ThreeMFLoader } = await import('/three.js');
    read = async () => new ThreeMFLoader().parse(bytes);
  } else {
    let occt;
    read = async () => {
      occt ??= await globalThis.occtimportjs();
      occt.ReadFile(name.endsWith('.igs') ? 'iges' : 'step', new Uint8Array(bytes), null);
    };
  }
  const times = [];
  for (let load = 0; load < 2; load++) {
    const start = performance.now();
    times.push(
      await read().then(
        () => performance.now() - start,
        () => -1,
      ),
    );
  }
  return times;
}

const server = await startServer({
  folders: { '/dist/': DIST, '/occt/': join(ROOT, 'node_modules/occt-import-js/dist') },
  routes: {
    '/page.html': '<!doctype html><script src="/occt/occt-import-js.js"></script>',
    '/three.js': three.text,
  },
});
const browser = await launchChrome();
const median = (runs, load) => runs.map((run) => run[load]).sort((a, b) => a - b)[runs.length >> 1];
const rows = {};
try {
  for (const [name, bytesOf] of FILES.filter(([name]) => wanted.test(name))) {
    const bytes = (server.routes['/file'] = Buffer.from(bytesOf()));
    const runs = { taos: [], peer: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const reader in runs) {
        const page = await browser.newPage();
        await page.goto(`${server.origin}/page.html`);
        runs[reader].push(await page.evaluate(timeTwoLoads, reader, name));
        await page.close();
      }
    }
    rows[name] = { kB: Math.round(bytes.length / 1000) };
    for (const [load, title] of ['first', 'second'].entries()) {
      const [ours, theirs] = [median(runs.taos, load), median(runs.peer, load)];
      if (ours < 0) throw new Error(`${name} could not be read.`);
      rows[name][`${title} ms`] = +ours.toPrecision(3);
      rows[name][`peer's ${title}`] = theirs < 0 ? 'it fails' : +theirs.toPrecision(3);
    }
  }
  console.table(rows);
} finally {
  await Promise.all([browser.close(), server.close()]);
}
