// node bench/readers.mjs [PATTERN]: after a build, times our USD, 3MF and STEP readers in a browser,
// from bytes to meshes, beside three's loaders and a plain call of occt-import-js. With USDCAT naming
// OpenUSD's usdcat, the large made USD files are also saved as usdc.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { launchChrome } from '../scripts/browser.mjs';
import { DIST, ROOT } from '../scripts/paths.mjs';
import { startServer } from '../scripts/static-server.mjs';
import { readerFiles } from './reader-files.mjs';
import { orderInRound } from './rounds.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 7);
/** A file gets no more rounds once it has had three, and this long. */
const ENOUGH_MILLISECONDS = 20_000;

/** Minified and in one request, without three itself. */
const loaderOf = (name) =>
  buildSync({
    entryPoints: [join(ROOT, `node_modules/three/examples/jsm/loaders/${name}.js`)],
    external: ['three'],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  }).outputFiles[0].text;

/** Runs in a new page. Each side has its core and the file, but not its reader. */
async function prepare(side, name) {
  const bytes = await (await fetch('/file')).arrayBuffer();
  if (side === 'taos') {
    const { loadModel } = await import('/dist/engine.js');
    globalThis.read = async () => (await loadModel(bytes)).meshes.length;
  } else if (/\.(3mf|usd.?)$/.test(name)) {
    await import('three');
    globalThis.read = async () => {
      const [Loader] = Object.values(await import(name.endsWith('.3mf') ? '/3mf.js' : '/usd.js'));
      const geometries = new Set();
      new Loader().parse(bytes).traverse(({ geometry }) => geometry && geometries.add(geometry));
      // Our meshes come with bounds. three's renderer works them out before it first draws.
      for (const geometry of geometries) geometry.computeBoundingSphere();
      return [...geometries].filter(({ attributes }) => attributes.position?.count).length;
    };
  } else {
    const glue = await (await fetch('/occt/occt-import-js.js')).text();
    let occt;
    globalThis.read = async () => {
      occt ??= await new Function(`${glue}; return occtimportjs`)()({
        locateFile: (file) => `/occt/${file}`,
      });
      const kind = name.endsWith('.igs') ? 'iges' : 'step';
      return occt.ReadFile(kind, new Uint8Array(bytes), null).meshes.length;
    };
  }
}

/** Runs in the page. A load that gives no mesh takes -1. */
async function timeLoad() {
  const start = performance.now();
  const meshes = await globalThis.read().catch(() => 0);
  return meshes ? performance.now() - start : -1;
}

/** The most memory that each page's process has held, with its workers. Only Linux tells. */
async function peakMegabytes(session) {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const paths = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => `/proc/${id}/status`);
  const peakOf = (path) => /VmHWM:\s*(\d+)/.exec(readFileSync(path, 'utf8'))?.[1] * 0.001024;
  return new Map(paths.filter(existsSync).map((path) => [path, peakOf(path)]));
}

/** Served from memory, as three's loaders are. */
const ownFiles = readdirSync(DIST, { recursive: true })
  .filter((path) => path.endsWith('.js'))
  .map((path) => [`/dist/${path}`, readFileSync(join(DIST, path))]);

const server = await startServer({
  folders: {
    '/dist/': DIST,
    '/three/': join(ROOT, 'node_modules/three/build'),
    '/occt/': join(ROOT, 'node_modules/occt-import-js/dist'),
  },
  routes: {
    ...Object.fromEntries(ownFiles),
    '/page.html': `<!doctype html><link rel="icon" href="data:,">
      <script type="importmap">{ "imports": { "three": "/three/three.module.min.js" } }</script>`,
    '/usd.js': loaderOf('USDLoader'),
    '/3mf.js': loaderOf('3MFLoader'),
  },
  // An isolated page has a finer clock.
  headers: {
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
    'Cache-Control': 'no-store',
  },
});
// Reporting each request to this process would slow it.
const browser = await launchChrome({ networkEnabled: false });
const session = await browser.target().createCDPSession();

/** The first load fetches and compiles the reader, and starts any worker. The second has them. */
async function visit(side, name) {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/page.html`);
  await page.evaluate(prepare, side, name);
  const before = await peakMegabytes(session);
  const first = await page.evaluate(timeLoad);
  const growths = [...(await peakMegabytes(session))].map(([id, peak]) => peak - before.get(id));
  const second = await page.evaluate(timeLoad);
  await page.close();
  return { first, second, megabytes: Math.max(0, ...growths.filter(Number.isFinite)) };
}

const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
const rounded = (value) => +value.toPrecision(3);
const rows = {};
try {
  for (const [name, bytes] of readerFiles(new RegExp(process.argv[2] ?? '', 'i'))) {
    server.routes['/file'] = bytes;
    const runs = { taos: [], peer: [] };
    const end = Date.now() + ENOUGH_MILLISECONDS;
    for (let round = 0; round < ROUNDS && (round < 3 || Date.now() < end); round++) {
      for (const side of orderInRound(Object.keys(runs), round))
        runs[side].push(await visit(side, name));
    }
    const row = (rows[name] = { kB: Math.round(bytes.length / 1000) });
    for (const load of ['first', 'second']) {
      const [ours, theirs] = [median(runs.taos, load), median(runs.peer, load)];
      if (ours < 0) throw new Error(`${name} could not be read.`);
      row[`${load} ms`] = rounded(ours);
      row[`peer's ${load}`] = theirs < 0 ? 'it fails' : rounded(theirs);
      row[`${load} share`] = theirs < 0 ? '' : +(ours / theirs).toFixed(2);
    }
    row['peak MB'] = rounded(median(runs.taos, 'megabytes'));
    row["peer's MB"] = rounded(median(runs.peer, 'megabytes'));
  }
} finally {
  console.table(rows);
  await Promise.all([browser.close(), server.close()]);
}
