// npm test [-- node browser profiles e2e]: builds, runs the suites named (or all) and prints their times.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ensureChrome } from './install-chrome.mjs';
import { hasTestData, listFiles, ROOT, TEST_DATA } from './paths.mjs';

const testFiles = (suffix) => listFiles('test', suffix).map((file) => relative(ROOT, file));
const REPORT = 'out/test-report.txt';
const REPORTERS = ['stdout', REPORT].map(
  (to) => `--test-reporter=spec --test-reporter-destination=${to}`,
);
const nodeTest = (files) => `node --import tsx --test ${REPORTERS.join(' ')} ${files}`;

/** Steps as [name, command, variables]. Browsers run one at a time: the software adapter takes every core. */
const SUITES = {
  node: [['node', nodeTest(testFiles('.test.js').join(' '))]],
  browser: [['browser', 'npx wtr']],
  profiles: ['standard', 'nvidia'].map((name) => [
    `render, ${name} profile`,
    'npx wtr',
    { TAOS_PROFILE: name },
  ]),
  e2e: testFiles('.e2e.js').map((file) => [file, nodeTest(file)]),
};

function run([name, command, variables]) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  const report = join(ROOT, REPORT);
  mkdirSync(dirname(report), { recursive: true });
  writeFileSync(report, '');
  const { status } = spawnSync(command, {
    cwd: ROOT,
    shell: true,
    env: { ...process.env, ...variables },
    stdio: 'inherit',
  });
  const [, failures = ''] = readFileSync(report, 'utf8').split('failing tests:');
  return { name, failures, passed: status === 0, seconds: (performance.now() - start) / 1000 };
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name));
if (unknown)
  throw new Error(`No suite is called "${unknown}": try ${Object.keys(SUITES).join(', ')}.`);
if (!hasTestData && process.env.CI) throw new Error(`CI needs the test data in ${TEST_DATA}.`);

await ensureChrome();
const results = [run(['build', 'npm run build'])];
if (results[0].passed) results.push(...chosen.flatMap((name) => SUITES[name]).map(run));

// Said again here, where a log that is cut short still has them.
for (const { failures } of results) process.stdout.write(failures);
console.log('\n== Summary');
for (const { name, passed, seconds } of results) {
  console.log(`${passed ? 'passed' : 'FAILED'} ${seconds.toFixed(0).padStart(5)} s  ${name}`);
}
if (!hasTestData)
  console.log(`The corpus suites were skipped: there is no test data in ${TEST_DATA}.`);
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
