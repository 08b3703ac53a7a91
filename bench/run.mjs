import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildElements } from '../scripts/build/build-elements.mjs';
import { DIST, hasTestData, ROOT } from '../scripts/paths.mjs';
import { CASES, CORPUS_MODELS, HERDS } from './cases.mjs';
import { measureExport } from './measures/export.mjs';
import { measureFirstPicture } from './measures/first-picture.mjs';
import { measureFrame } from './measures/frame.mjs';
import { measureRest } from './measures/rest.mjs';
import { measureSeeThrough } from './measures/see-through.mjs';
import { installPeers } from './install-peers.mjs';
import { comparisonTable, describeResult, ratioTable } from './report.mjs';
import { combineRounds, orderInRound } from './rounds.mjs';
import { inColdBrowser, startBenchServer } from './session.mjs';
import { baselineOf, ELEMENT_PEERS, TAOS_VIEWERS, VIEWERS } from './viewers.mjs';

const NAMES = Object.keys(VIEWERS).filter((name) => !name.startsWith('baseline'));

const USAGE = `npm run bench -- [OPTIONS]

Drives Taos and its peers through the same pages. Set TAOS_GPU=hardware for a headless Vulkan GPU.

  --cases A,B    the cases named A or B, or else whose names contain it; by default all but demo-*:
                 ${Object.keys(CASES).join(' ')}
                 and demo-<model>, a settled picture of each demo model
  --viewers A,B  of ${NAMES.join(', ')},
                 and best (each case's quickest peer); by default all, or with --against just taos
  --against DIST another build, which each Taos viewer is also run with, as "baseline"
  --rounds N     cold starts of each viewer, in the order A B, B A, A B...; the median counts (1)
  --seconds N    how long frames are timed for (3)
  --warm-up N    the most seconds to wait, before that, for the frame time to stop falling (30)
  --shots N      also save N lossless pictures of each viewer while it moves (0)
  --repeat N     the least number of rounds for first-helmet (5)
  --timeout N    seconds after which one viewer gives up one case (120)
  --budget N     seconds after which the whole run stops
  --profile      also list where Taos spends script time and allocates
  --quality Q    the quality attribute for Taos
  --scale N      the size of the stress scenes (1), and --zoom N that of the pages (1)
  --dist FOLDER  a finished build to use, instead of building one
  --out FOLDER   gets results.json and screenshots.tar (out/bench)`;

const MEASURES = {
  export: measureExport,
  'first-picture': measureFirstPicture,
  frame: measureFrame,
  rest: measureRest,
  'see-through': measureSeeThrough,
};

const text = (value) => ({
  type: 'string',
  ...(value !== undefined && { default: String(value) }),
});
const { values: options } = parseArgs({
  options: {
    help: { type: 'boolean' },
    cases: text(Object.keys(CASES)),
    viewers: text(),
    against: text(),
    rounds: text(1),
    seconds: text(3),
    'warm-up': text(30),
    shots: text(0),
    repeat: text(5),
    timeout: text(120),
    budget: text(Infinity),
    profile: { type: 'boolean' },
    quality: text(),
    scale: text(1),
    zoom: text(1),
    dist: text(),
    out: text(join(ROOT, 'out/bench')),
  },
});

function demoCases() {
  const folder = join(ROOT, 'demo/models');
  const files = existsSync(folder)
    ? readdirSync(folder).filter((file) => file.endsWith('.glb'))
    : [];
  const picture = {
    measure: 'rest',
    size: [1200, 900],
    peers: [],
    attributes: { 'shadow-intensity': 1 },
  };
  return files.map((file) => [
    `demo-${file.slice(0, -4)}`,
    { ...picture, model: `/demo/models/${file}` },
  ]);
}

function chosenCases() {
  const all = [...Object.entries(CASES), ...demoCases()];
  const chosen = options.cases.split(',').flatMap((part) => {
    const matches = all.filter(([name]) => (part in CASES ? name === part : name.includes(part)));
    if (matches.length === 0) throw new Error(`No case matches "${part}". Try --help.`);
    return matches;
  });
  const adjust = ({ size, attributes, ...rest }) => ({
    ...rest,
    size: size.map((side) => Math.round(side * options.zoom)),
    attributes: { ...attributes, ...(options.quality && { quality: options.quality }) },
  });
  return Object.fromEntries(chosen.map(([name, benchCase]) => [name, adjust(benchCase)]));
}

function viewersFor({ measure, best, peers = ELEMENT_PEERS, floors = [] }) {
  const wanted = options.viewers?.split(',') ?? (options.against ? ['taos'] : [...NAMES]);
  const unknown = wanted.find((name) => name !== 'best' && !NAMES.includes(name));
  if (unknown) throw new Error(`There is no viewer "${unknown}". Try --help.`);
  if (wanted.includes('best')) wanted.push(best);
  if (wanted.includes('floor')) wanted.push(...floors);
  // A picture at rest is measured at the WebGPU API.
  const own = Object.keys(TAOS_VIEWERS).filter(
    (name) => !['rest', 'see-through'].includes(measure) || VIEWERS[name].backend === 'webgpu',
  );
  return [...own, ...peers, ...floors]
    .filter((name) => wanted.includes(name))
    .flatMap((name) => (options.against && own.includes(name) ? [name, baselineOf(name)] : name));
}

const secondsLeft = () => options.budget - performance.now() / 1000;

/** A `brief` run takes the times, and none of the details that one round is enough for. */
function runOnce(server, benchCase, viewer, brief) {
  const { backend } = VIEWERS[viewer];
  const settings = {
    seconds: Number(options.seconds),
    warmUpSeconds: Number(options['warm-up']),
    shots: Number(options.shots),
    profile: options.profile,
    backend,
    brief,
  };
  const timeoutSeconds = Math.ceil(Math.min(options.timeout, secondsLeft()));
  const measure = (context) => MEASURES[benchCase.measure](context, settings);
  return inColdBrowser({ server, benchCase, viewer, timeoutSeconds, brief }, measure).catch(
    (error) => ({ error: error.message }),
  );
}

/** Resolves to `[viewer, result]` pairs. A viewer that fails sits out the later rounds. */
async function runCase(server, benchCase) {
  const viewers = viewersFor(benchCase);
  const rounds = Math.max(options.rounds, benchCase.repeat ? options.repeat : 1);
  const runs = {};
  for (let round = 0; round < rounds; round++) {
    for (const viewer of orderInRound(viewers, round)) {
      if (secondsLeft() < 2 || runs[viewer]?.at(-1).error) continue;
      (runs[viewer] ??= []).push(await runOnce(server, benchCase, viewer, round > 0));
    }
  }
  return Object.entries(runs).map(([viewer, own]) => [viewer, combineRounds(own)]);
}

/** Writes everything after each result, so that a run which is cut short keeps what it has. */
function startRecord(folder) {
  const pictures = mkdtempSync(join(tmpdir(), 'taos-bench-'));
  process.on('exit', () => rmSync(pictures, { recursive: true }));
  const results = {};
  mkdirSync(folder, { recursive: true });
  function add(name, viewer, { screenshot, shots = [], ...result }) {
    (results[name] ??= {})[viewer] = result;
    writeFileSync(join(folder, 'results.json'), JSON.stringify({ options, results }, null, 1));
    if (!screenshot) return;
    const isPng = screenshot[0] === 0x89;
    writeFileSync(join(pictures, `${name}.${viewer}.${isPng ? 'png' : 'jpg'}`), screenshot);
    shots.forEach((png, i) => writeFileSync(join(pictures, `${name}.${viewer}.${i + 1}.png`), png));
    execFileSync('tar', ['-cf', resolve(folder, 'screenshots.tar'), '-C', pictures, '.']);
  }
  return { results, add };
}

async function main() {
  if (options.help) return console.log(USAGE);
  const cases = chosenCases();
  const baseline = options.against && resolve(ROOT, options.against);
  if (baseline && !existsSync(join(baseline, 'taos.js')))
    throw new Error(`There is no build in ${baseline}.`);
  if (!options.dist) buildElements();
  if (
    Object.values(cases)
      .flatMap(viewersFor)
      .some((name) => /^(babylon|three)/.test(name))
  )
    installPeers();

  const server = await startBenchServer({
    dist: options.dist ?? DIST,
    baseline,
    scale: Number(options.scale),
  });
  const { results, add } = startRecord(options.out);
  const adapters = new Set([undefined]);
  for (const [name, benchCase] of Object.entries(cases)) {
    const lacksModel = benchCase.model in { ...CORPUS_MODELS, ...HERDS } && !hasTestData;
    const skipped = lacksModel ? 'there is no test data' : secondsLeft() < 2 && 'out of time';
    console.log(
      `${name} ${skipped ? `skipped: ${skipped}` : `(at ${(performance.now() / 1000).toFixed(0)} s)`}`,
    );
    for (const [viewer, result] of skipped ? [] : await runCase(server, benchCase)) {
      if (!adapters.has(result.adapter)) console.log(`  Adapter: ${result.adapter}`);
      adapters.add(result.adapter);
      console.log(describeResult(viewer, result));
      add(name, viewer, result);
    }
  }
  await server.close();
  console.log(`\n${ratioTable(cases, results)}\n\n${comparisonTable(results)}`);
  const isFaulty = (byViewer) =>
    Object.keys(TAOS_VIEWERS).some(
      (name) => byViewer[name]?.error || byViewer[name]?.problems.length,
    );
  process.exitCode = Object.values(results).some(isFaulty) ? 1 : 0;
}

await main();
