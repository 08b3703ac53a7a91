import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildElements } from '../scripts/build/build-elements.mjs';
import { DIST, hasTestData, ROOT } from '../scripts/paths.mjs';
import { CASES, CORPUS_MODELS } from './cases.mjs';
import { measureFirstPicture } from './measures/first-picture.mjs';
import { measureFrame } from './measures/frame.mjs';
import { measureRest } from './measures/rest.mjs';
import { installBabylon } from './install-babylon.mjs';
import { describeResult, ratioTable } from './report.mjs';
import { inColdBrowser, startBenchServer } from './session.mjs';
import { PEERS, VIEWERS } from './viewers.mjs';

const USAGE = `npm run bench -- [OPTIONS]

Drives Taos and its peers through the same pages. Set TAOS_GPU=hardware for a headless Vulkan GPU.

  --cases A,B    cases whose names contain A or B, in that order; by default all but demo-*:
                 ${Object.keys(CASES).join(' ')}
                 and demo-<model>, a settled picture of each demo model
  --viewers A,B  of ${Object.keys(VIEWERS).join(', ')}, and best (each case's quickest peer)
  --seconds N    how long frames are timed for (3)
  --repeat N     cold starts of first-helmet, of which the median counts (5)
  --timeout N    seconds after which one viewer gives up one case (120)
  --budget N     seconds after which the whole run stops
  --profile      also list where Taos spends script time and allocates
  --quality Q    the quality attribute for Taos
  --scale N      the size of the stress scenes (1), and --zoom N that of the pages (1)
  --dist FOLDER  a finished build to use, instead of building one
  --out FOLDER   gets results.json and screenshots.tar (out/bench)`;

const MEASURES = { 'first-picture': measureFirstPicture, frame: measureFrame, rest: measureRest };

const text = (value) => ({
  type: 'string',
  ...(value !== undefined && { default: String(value) }),
});
const { values: options } = parseArgs({
  options: {
    help: { type: 'boolean' },
    cases: text(Object.keys(CASES)),
    viewers: text(Object.keys(VIEWERS)),
    seconds: text(3),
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
    const matches = all.filter(([name]) => name.includes(part));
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

function viewersFor({ best, peers = PEERS, floors = [] }) {
  const wanted = options.viewers.split(',');
  const unknown = wanted.find((name) => name !== 'best' && !VIEWERS[name]);
  if (unknown) throw new Error(`There is no viewer "${unknown}". Try --help.`);
  if (wanted.includes('best')) wanted.push(best);
  if (wanted.includes('floor')) wanted.push(...floors);
  return ['taos', 'taos-standard', ...peers, ...floors].filter((name) => wanted.includes(name));
}

const secondsLeft = () => options.budget - performance.now() / 1000;

async function runViewer(server, benchCase, viewer) {
  const settings = { seconds: Number(options.seconds), profile: options.profile, viewer };
  const runs = [];
  do {
    const timeoutSeconds = Math.ceil(Math.max(Math.min(options.timeout, secondsLeft()), 1));
    const measure = (context) => MEASURES[benchCase.measure](context, settings);
    const run = inColdBrowser({ server, benchCase, viewer, timeoutSeconds }, measure);
    runs.push(await run.catch((error) => ({ error: error.message })));
  } while (benchCase.repeat && runs.length < options.repeat && !runs.at(-1).error);
  const timed = runs.filter(({ ms }) => ms !== undefined);
  if (timed.length < 2) return runs[0];
  const median = timed.toSorted((a, b) => a.ms - b.ms)[(timed.length - 1) >> 1];
  return { ...median, runs: timed.map(({ ms }) => ms) };
}

/** Writes everything after each result, so that a run which is cut short keeps what it has. */
function startRecord(folder) {
  const pictures = mkdtempSync(join(tmpdir(), 'taos-bench-'));
  process.on('exit', () => rmSync(pictures, { recursive: true }));
  const results = {};
  mkdirSync(folder, { recursive: true });
  function add(name, viewer, { screenshot, ...result }) {
    (results[name] ??= {})[viewer] = result;
    writeFileSync(join(folder, 'results.json'), JSON.stringify({ options, results }, null, 1));
    if (!screenshot) return;
    const isPng = screenshot[0] === 0x89;
    writeFileSync(join(pictures, `${name}.${viewer}.${isPng ? 'png' : 'jpg'}`), screenshot);
    execFileSync('tar', ['-cf', resolve(folder, 'screenshots.tar'), '-C', pictures, '.']);
  }
  return { results, add };
}

async function main() {
  if (options.help) return console.log(USAGE);
  const cases = chosenCases();
  if (!options.dist) buildElements();
  if (
    Object.values(cases)
      .flatMap(viewersFor)
      .some((name) => name.startsWith('babylon'))
  )
    installBabylon();

  const server = await startBenchServer({
    dist: options.dist ?? DIST,
    scale: Number(options.scale),
  });
  const { results, add } = startRecord(options.out);
  let adapter;
  for (const [name, benchCase] of Object.entries(cases)) {
    const lacksModel = benchCase.model in CORPUS_MODELS && !hasTestData;
    const skipped = lacksModel ? 'there is no test data' : secondsLeft() < 2 && 'out of time';
    console.log(
      `${name} ${skipped ? `skipped: ${skipped}` : `(at ${(performance.now() / 1000).toFixed(0)} s)`}`,
    );
    for (const viewer of skipped ? [] : viewersFor(benchCase)) {
      if (secondsLeft() < 2) break;
      const result = await runViewer(server, benchCase, viewer);
      if (result.adapter && result.adapter !== adapter)
        console.log(`  Adapter: ${(adapter = result.adapter)}`);
      console.log(describeResult(viewer, result));
      add(name, viewer, result);
    }
  }
  await server.close();
  console.log(`\n${ratioTable(cases, results)}`);
  const isFaulty = ({ taos }) => taos?.error || taos?.problems?.length;
  process.exitCode = Object.values(results).some(isFaulty) ? 1 : 0;
}

await main();
