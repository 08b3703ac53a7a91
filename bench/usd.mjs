// node bench/usd.mjs [PATTERN]: times our USD reader and three's, from bytes to meshes, on the real
// test files and on large made ones. With USDCAT naming OpenUSD's usdcat, those are also saved as usdc.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { ROOT, TEST_DATA } from '../scripts/paths.mjs';
import { USD_FILES } from './usd-files.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const wanted = new RegExp(process.argv[2] ?? '');
const folder = mkdtempSync(join(tmpdir(), 'taos-usd-'));

/** Both have their code loaded before the clock starts, and neither decodes an image. */
const READERS = {
  taos: `import { loadModel as read } from './src/formats/load-model.js';
    import './src/formats/sniff.js';
    import './src/formats/siblings.js';
    import './src/formats/space.js';
    import './src/formats/zip/read-zip.js';
    import './src/formats/usd/read-usd.js';
    import './src/formats/usd/read-stage.js';`,
  three: `import { USDLoader } from 'three/addons/loaders/USDLoader.js';
    globalThis.Image = class {};
    const read = async (bytes) => new USDLoader().parse(bytes);`,
};

/** A visitor's first load, in a process of its own. Node loads these globals on their first use. */
const TIMER = `import { readFileSync } from 'node:fs';
  const bytes = new Uint8Array(readFileSync(process.argv[2])).buffer;
  void [Blob, AbortController, MessageChannel, performance.now()];
  const [memory, start] = [process.memoryUsage.rss(), process.cpuUsage()];
  const failed = await read(bytes).then(() => false, () => true);
  const { user, system } = process.cpuUsage(start);
  const megabytes = (process.resourceUsage().maxRSS * 1024 - memory) / 1e6;
  console.log(JSON.stringify({ ms: (user + system) / 1000, megabytes, failed }));
  process.exit();`;

/** Node has no Worker, so all the reading is on the clock. */
const withoutWorkers = {
  name: 'without-workers',
  setup({ onLoad }) {
    onLoad({ filter: /(\.worker\.ts|occt-import-js\.ts|\.wasm)$/ }, () => ({
      contents: "export default ''",
    }));
  },
};

function* files() {
  const formats = join(TEST_DATA, 'formats');
  for (const { path, companions = [] } of JSON.parse(readFileSync(join(formats, 'index.json')))) {
    // three's loader fetches no other layer.
    const isWhole = !companions.some((name) => /\.usd/.test(name));
    if (path.startsWith('usd/') && isWhole && wanted.test(path)) yield join(formats, path);
  }
  for (const [name, write] of Object.entries(USD_FILES)) {
    for (const size of wanted.test(name) ? [1, 10] : []) {
      const path = join(folder, `${name} x${size}.usd`);
      writeFileSync(`${path}a`, write(size));
      yield `${path}a`;
      if (!process.env.USDCAT) continue;
      execFileSync(process.env.USDCAT, [`${path}a`, '-o', `${path}c`]);
      yield `${path}c`;
    }
  }
}

const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
const rounded = (value) => +value.toPrecision(3);

try {
  for (const [name, code] of Object.entries(READERS)) {
    await build({
      stdin: { contents: `${code}\n${TIMER}`, resolveDir: ROOT },
      outfile: join(folder, `${name}.mjs`),
      plugins: [withoutWorkers],
      bundle: true,
      format: 'esm',
      platform: 'neutral',
      mainFields: ['module', 'main'],
      external: ['node:*'],
      ignoreAnnotations: true,
    });
  }
  const rows = {};
  for (const path of files()) {
    const runs = { taos: [], three: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const name in runs) {
        const report = execFileSync(process.execPath, [join(folder, `${name}.mjs`), path], {
          encoding: 'utf8',
        });
        runs[name].push(JSON.parse(report));
      }
    }
    if (runs.taos[0].failed) throw new Error(`${path} could not be read.`);
    const [ours, theirs] = [median(runs.taos, 'ms'), median(runs.three, 'ms')];
    rows[basename(path)] = {
      kB: rounded(statSync(path).size / 1000),
      'CPU ms': rounded(ours),
      "three's": rounded(theirs),
      share: runs.three[0].failed ? 'it fails' : +(ours / theirs).toFixed(2),
      'peak MB': rounded(median(runs.taos, 'megabytes')),
      "three's MB": rounded(median(runs.three, 'megabytes')),
    };
  }
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true });
}
