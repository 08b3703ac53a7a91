import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildElements } from '../build/build-elements.mjs';
import { DIST, hasTestData, ROOT, TEST_DATA } from '../paths.mjs';
import { differencePicture, distance, shrink } from './distance.mjs';
import { writeReport } from './report.mjs';
import {
  coverExtensions,
  PATH_TRACED,
  readScenarios,
  REAL_TIME,
  referenceFile,
} from './scenarios.mjs';
import { openStudio } from './studio.mjs';

const USAGE = `npm run fidelity -- [OPTIONS] [NAME...]

Draws the Khronos render-fidelity scenarios whose names contain a NAME (or all of them) and
measures how far each picture is from the nearest real-time reference.

  --realism           measure the path-traced scenarios against Cycles instead
  --backend webgl     draw without navigator.gpu; 3 scenarios may then be beyond their limits
  --quality NAME      fast, auto or best; by default fast, and auto with --realism
  --cover-extensions  only enough scenarios to use every extension
  --scale N           draw at N times the size: quicker, but the distances grow
  --dist FOLDER       a finished build to use, instead of building one
  --out FOLDER        where the report goes, by default out/fidelity or out/fidelity-webgl`;

const CONFORMANCE = { references: REAL_TIME, quality: 'fast', meanLimit: 8 };
const REALISM = { references: PATH_TRACED, quality: 'auto', meanLimit: 12 };
/** WebGL has no mean to hold, and a few of its pictures may be far off. None may have a fault. */
const BACKENDS = {
  webgpu: { folder: 'out/fidelity', misses: 0 },
  webgl: { folder: 'out/fidelity-webgl', misses: 3, meanLimit: Infinity },
};

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: 'boolean' },
    realism: { type: 'boolean' },
    backend: { type: 'string', default: 'webgpu' },
    quality: { type: 'string' },
    'cover-extensions': { type: 'boolean' },
    scale: { type: 'string', default: '1' },
    dist: { type: 'string' },
    out: { type: 'string' },
  },
});
const test = { ...(options.realism ? REALISM : CONFORMANCE), ...BACKENDS[options.backend] };
const quality = options.quality ?? test.quality;

async function measure(scenario, png) {
  const aspect = scenario.width / scenario.height;
  const ours = await shrink(png, aspect);
  const candidates = await Promise.all(
    test.references.map(async (nearest) => {
      const theirs = await shrink(referenceFile(scenario, nearest), aspect);
      return { nearest, theirs, distance: distance(ours, theirs) };
    }),
  );
  const { theirs, ...best } = candidates.reduce((a, b) => (b.distance < a.distance ? b : a));
  return { ...best, difference: await differencePicture(ours, theirs) };
}

async function runScenario(studio, scenario) {
  const start = performance.now();
  const { png, warnings, problems } = await studio.render(scenario, {
    quality,
    scale: Number(options.scale),
  });
  const measured = png && (await measure(scenario, png));
  const limit = options.realism ? Infinity : scenario.limit;
  const faulty = problems.length > 0;
  const passed = !faulty && measured.distance <= limit;
  console.log(
    passed ? 'ok    ' : 'FAILED',
    scenario.name.padEnd(36),
    (measured?.distance.toFixed(1) ?? '-').padStart(5),
    options.realism ? '' : `of ${limit}`,
    (measured?.nearest ?? '').padEnd(18),
    `${((performance.now() - start) / 1000).toFixed(1)} s`,
  );
  for (const note of new Set([...problems, ...warnings]))
    console.log(`       ${note.slice(0, 600)}`);
  return { scenario, png, passed, faulty, ...measured };
}

const meanOf = (results) => results.reduce((sum, it) => sum + it.distance, 0) / results.length;

async function main() {
  if (options.help) return console.log(USAGE);
  if (!hasTestData) return console.log(`Skipped: there is no test data in ${TEST_DATA}.`);
  if (!['fast', 'auto', 'best'].includes(quality))
    throw new Error(`There is no quality "${quality}".`);
  if (!test.folder) throw new Error(`There is no backend "${options.backend}".`);

  const all = readScenarios().filter(({ traced }) => traced || !options.realism);
  const isNamed = ({ name }) =>
    names.some((part) => name.toLowerCase().includes(part.toLowerCase()));
  const named = names.length > 0 ? all.filter(isNamed) : all;
  const chosen = options['cover-extensions'] ? coverExtensions(named) : named;
  if (chosen.length === 0) throw new Error(`No scenario matches ${names.join(' or ')}.`);

  if (!options.dist) buildElements();
  const studio = await openStudio(options.dist ?? DIST, options.backend);
  const results = [];
  for (const scenario of chosen) results.push(await runScenario(studio, scenario));
  await studio.close();

  const drawn = results.filter(({ png }) => png);
  const mean = meanOf(drawn);
  const passed = results.filter((result) => result.passed).length;
  const rule = test.misses
    ? `${test.misses} may be beyond their limits`
    : `at most ${test.meanLimit} over all ${all.length}`;
  const summary = `${passed} of ${results.length} passed, mean distance ${mean.toFixed(2)} (${rule}), quality="${quality}", on ${studio.adapter}.`;
  const agreed = drawn.filter(({ scenario }) => options.realism && scenario.agreed);
  if (agreed.length > 0) {
    const over = `${agreed.length} on which two path tracers agree`;
    console.log(`The mean over the ${over} is ${meanOf(agreed).toFixed(2)}.`);
  }
  const folder = options.out ?? join(ROOT, test.folder);
  await writeReport(folder, drawn, summary);
  console.log(`${summary}\nThe report is ${join(folder, 'index.html')}`);
  const meanHolds = chosen.length < all.length || mean <= test.meanLimit;
  const enough = passed >= Math.max(results.length - test.misses, 1);
  process.exitCode = enough && meanHolds && !results.some(({ faulty }) => faulty) ? 0 : 1;
}

await main();
