// npm test [-- SUITE... | all]: builds, runs the suites named and prints their times. With no name
// it leaves out `checks`, `fidelity` and `long`, and with `all` only `long`.
import { basename, relative } from 'node:path';
import { ensureChrome } from './install-chrome.mjs';
import { DIST, hasTestData, listFiles, ROOT, TEST_DATA } from './paths.mjs';
import { runSteps } from './steps.mjs';

const testFiles = (suffix, folder = 'test') =>
  listFiles(folder, suffix).map((file) => relative(ROOT, file));
const step = (name, command, variables) => ({ name, command, variables });
const nodeTest = (files) => `node --import tsx --test --test-reporter=spec ${files.join(' ')}`;
const wtr = (files) => `npx wtr ${files.join(' ')}`;
const fidelity = (options) => `npm run fidelity -- --dist "${DIST}" ${options}`;

const elementFiles = testFiles('.browser.js', 'test/elements');
const engineFiles = testFiles('.browser.js').filter((file) => !elementFiles.includes(file));
/** These look only at settled pictures, so they need no quiet machine. */
const settledFiles = elementFiles.filter((file) =>
  /\b(children|reframing|units|content|cut-outs|inspector|framing|zoom)\.browser/.test(file),
);
const pacedFiles = elementFiles.filter((file) => !settledFiles.includes(file));

const UNDER_WEBGL = { TAOS_BACKEND: 'webgl' };
const ELEMENT_E2E =
  'arrival close controls lifetime own-files cut-outs export oldest-browsers'.split(' ');
/** It builds a whole site, and reads only the package. */
const LONG_E2E = 'test/e2e/next.e2e.js';
const formulaFiles = ['materials', 'lights', 'gpu-scene/quantized'].map(
  (name) => `test/render/${name}.browser.js`,
);

/** Leaves out what no profile has a say in: WebGL, culling and the upkeep of the GPU scene's buffers. */
const profileFiles = testFiles('.browser.js', 'test/render').filter(
  (file) => !/webgl|edits|split|quantized|fragment-pool|culling/.test(file),
);
/** The suites that differ most under each: by its sample counts, and by its compute passes. */
const PROFILE_SAMPLES = {
  standard: /\b(renderer|moving|blending|traced-light)\.browser/,
  nvidia: /\b(lights|materials|moving|blending)\.browser/,
};
const underProfiles = (isChosen, label) =>
  Object.entries(PROFILE_SAMPLES).map(([name, sample]) => {
    const files = profileFiles.filter((file) => sample.test(file) === isChosen);
    return step(`${label}${name} profile`, wtr(files), { TAOS_PROFILE: name });
  });

const TESTS = {
  node: [step('node', nodeTest(testFiles('.test.js')))],
  browser: [
    step('elements', wtr(pacedFiles)),
    step('settled elements', wtr(settledFiles)),
    step('engine', wtr(engineFiles)),
  ],
  webgl: [
    step('elements under WebGL', wtr(pacedFiles), UNDER_WEBGL),
    step('settled elements under WebGL', wtr(settledFiles), UNDER_WEBGL),
    ...ELEMENT_E2E.map((name) =>
      step(`${name}.e2e under WebGL`, nodeTest([`test/e2e/${name}.e2e.js`]), UNDER_WEBGL),
    ),
    step('formulas under WebGL', wtr(formulaFiles), UNDER_WEBGL),
  ],
  profiles: underProfiles(true, ''),
  e2e: testFiles('.e2e.js')
    .filter((file) => file !== LONG_E2E)
    .map((file) => step(basename(file, '.js'), nodeTest([file]))),
};
const SUITES = {
  ...TESTS,
  checks: [step('lint', 'npm run lint'), step('types', 'npm run typecheck')],
  fidelity: [
    step('fidelity', fidelity('--cover-extensions')),
    step('fidelity under WebGL', fidelity('--backend webgl --cover-extensions')),
  ],
  // What CI has no time for. Run it after a change to a backend, a writer or the packaging.
  long: [
    step('whole corpus under WebGL', nodeTest(['test/e2e/corpus.e2e.js']), {
      TAOS_WHOLE_CORPUS: '1',
    }),
    step('exports of the whole corpus', nodeTest(['test/e2e/export-corpus.e2e.js']), {
      TAOS_WHOLE_CORPUS: '1',
    }),
    step('all USD files', nodeTest(['test/e2e/usd.e2e.js']), { TAOS_WHOLE_CORPUS: '1' }),
    ...underProfiles(false, 'the rest of the '),
    step('install from git', nodeTest(['test/e2e/package.e2e.js']), { TAOS_FROM_GIT: '1' }),
    step('Next.js', nodeTest([LONG_E2E])),
    step('all of fidelity under WebGL', fidelity('--backend webgl')),
    ...['downloads', 'snippets', 'pages', 'model-viewer'].map((name) =>
      step(`${name} under WebGL`, nodeTest([`test/e2e/${name}.e2e.js`]), UNDER_WEBGL),
    ),
  ],
};

/**
 * These run two at a time, since each spends most of its time on one core, compiling shaders or
 * waiting. The longest come first, so that both lanes end together. Every other step runs alone:
 * list none whose result depends on how quickly frames or input events follow each other.
 */
const PAIRED = [
  'corpus.e2e',
  // Mostly idle, so it goes beside the corpus, which has two browsers.
  'downloads.e2e',
  'engine',
  'nvidia profile',
  'standard profile',
  'fidelity',
  'settled elements',
  'webgl-browsers.e2e',
  'formulas under WebGL',
  'firefox.e2e',
  'package.e2e',
  'node',
  'demo.e2e',
  'backends.e2e',
  'snippets.e2e',
  'photograph.e2e',
  'close.e2e',
  'gltf-decoders.e2e',
  'cad.e2e',
  'built-files.e2e',
  'export-corpus.e2e',
  'export.e2e',
  'usd.e2e',
  'cut-outs.e2e',
  'arrival.e2e',
  'image-profiles.e2e',
  'oldest-browsers.e2e',
  'large-files.e2e',
];
/** It needs a quiet machine, but mostly waits for timers, so its two backends can share one. */
const WAITING = 'own-files.e2e';

function chosenSuites(names) {
  if (names.length === 0) return Object.keys(TESTS);
  if (names.includes('all')) return [...Object.keys(TESTS), 'checks', 'fidelity'];
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown)
    throw new Error(`No suite is called "${unknown}": try ${Object.keys(SUITES).join(', ')}.`);
  return names;
}

const steps = chosenSuites(process.argv.slice(2)).flatMap((name) => SUITES[name]);
if (!hasTestData && process.env.CI) throw new Error(`CI needs the test data in ${TEST_DATA}.`);
const checks = steps.filter((each) => SUITES.checks.includes(each));
const named = (name) => steps.filter((each) => [name, `${name} under WebGL`].includes(each.name));
const [paired, waiting] = [PAIRED.flatMap(named), named(WAITING)];
const alone = steps.filter((each) => ![...checks, ...paired, ...waiting].includes(each));

await ensureChrome();
const results = await runSteps([step('build', 'npm run build'), ...checks], 2);
if (results.every(({ passed }) => passed)) {
  for (const group of [paired, waiting]) results.push(...(await runSteps(group, 2)));
  results.push(...(await runSteps(alone, 1)));
}

// Said again here, where a log that is cut short still has them.
for (const { output } of results) process.stdout.write(output.split('failing tests:')[1] ?? '');
console.log('\n== Summary');
for (const { name, passed, seconds } of results) {
  console.log(`${passed ? 'passed' : 'FAILED'} ${seconds.toFixed(0).padStart(5)} s  ${name}`);
}
if (!hasTestData)
  console.log(`The corpus suites were skipped: there is no test data in ${TEST_DATA}.`);
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
