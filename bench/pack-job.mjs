// npm run bench:pack [-- DIST --against DIST]: packs the benchmark for an offline GPU host that has
// only Node and a Chrome. There, `sh .gpu-job/run OPTIONS` takes the options of `npm run bench`,
// and `--against baseline` names the second build.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { buildElements } from '../scripts/build/build-elements.mjs';
import { DIST, ROOT, TEST_DATA } from '../scripts/paths.mjs';
import { CORPUS_MODELS } from './cases.mjs';
import { installPeers } from './install-peers.mjs';
import { BABYLON_FOLDER, MODEL_VIEWER_FOLDER, THREE_FOLDER } from './viewers.mjs';

const LAUNCHER = `#!/bin/sh
set -e
job=$(mktemp -d)
trap 'rm -rf "$job"' EXIT
tar -xzf "$(dirname "$0")/job.tar.gz" -C "$job"
TAOS_GPU=\${TAOS_GPU:-hardware} TAOS_TEST_DATA="$job/data" \\
  node "$job/bench/run.mjs" --dist "$job/dist" --out "$PWD/out/bench" "$@"
`;

const job = join(ROOT, '.gpu-job');
const staging = join(ROOT, 'out/gpu-job');
for (const folder of [job, staging]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}

function stage(from, to, wanted = /./) {
  const filter = (path) => statSync(path).isDirectory() || wanted.test(path);
  cpSync(from, join(staging, to), { recursive: true, filter });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: 'string' } },
});
const [dist] = positionals;
if (!dist) buildElements();
installPeers();
const BUILT = /\.(js|wasm)$/;
stage(dist ?? DIST, 'dist', BUILT);
if (values.against) stage(values.against, 'baseline', BUILT);
stage(join(ROOT, MODEL_VIEWER_FOLDER), MODEL_VIEWER_FOLDER, /model-viewer\.min\.js$/);
stage(join(ROOT, BABYLON_FOLDER), BABYLON_FOLDER, /\.min\.js$/);
const THREE_PARTS =
  /three\.(core|nodes|tsl|webgpu)\.js$|jsm.(environments|pipelines|utils|libs.meshopt|loaders.GLTF)/;
stage(join(ROOT, THREE_FOLDER), THREE_FOLDER, THREE_PARTS);
for (const folder of ['bench/page', 'demo']) stage(join(ROOT, folder), folder);
for (const file of ['corpus/index.json', ...Object.values(CORPUS_MODELS)]) {
  stage(join(TEST_DATA, file), join('data', file));
}

await esbuild.build({
  entryPoints: [join(ROOT, 'bench/run.mjs')],
  outfile: join(staging, 'bench/run.mjs'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  logLevel: 'error',
  // The CommonJS dependencies need `require` for Node's own modules.
  banner: {
    js: "import { createRequire as newRequire } from 'node:module'; const require = newRequire(import.meta.url);",
  },
});

execFileSync('tar', ['-czf', join(job, 'job.tar.gz'), '-C', staging, '.']);
writeFileSync(join(job, 'run'), LAUNCHER, { mode: 0o755 });
console.log(`${job} holds ${(statSync(join(job, 'job.tar.gz')).size / 1e6).toFixed(1)} MB`);
