import { createReadStream, existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromeLauncher } from '@web/test-runner-chrome';
import { sendKeysPlugin, sendMousePlugin } from '@web/test-runner-commands/plugins';
import { chromeFlags, findChrome } from './scripts/browser.mjs';
import { sourcePlugins } from './scripts/build/server-plugins.mjs';
import { TEST_DATA } from './scripts/paths.mjs';
import { removeWebGpu } from './scripts/watched-page.mjs';

/** Serves the corpus and the references under /test-data/. */
function serveTestData(context, next) {
  if (!context.path.startsWith('/test-data/')) return next();
  const file = join(TEST_DATA, decodeURIComponent(context.path.slice('/test-data/'.length)));
  if (file.startsWith(TEST_DATA) && existsSync(file)) context.body = createReadStream(file);
  else context.status = 404;
}

/** Lets a test leave a picture in out/pictures/ for a person to look at. */
const savePicture = {
  name: 'save-picture',
  async executeCommand({ command, payload }) {
    if (command !== 'save-picture') return undefined;
    await mkdir('out/pictures', { recursive: true });
    await writeFile(`out/pictures/${payload.name}.png`, Buffer.from(payload.base64, 'base64'));
    return true;
  },
};

const pageWith = (script) => (framework) =>
  `<!doctype html><script>${script}</script><script type="module" src="${framework}"></script>`;

/** With TAOS_PROFILE, the render tests run as another kind of GPU would: see src/gpu/profile.ts. */
const underProfile = (name) => ({
  files: 'test/render/**/*.browser.js',
  testRunnerHtml: pageWith(`TAOS_PROFILE = '${name}';`),
});

/** With TAOS_BACKEND=webgl, the tests run in a page without WebGPU. Not all of test/render can. */
const underWebGl = {
  files: 'test/elements/**/*.browser.js',
  testRunnerHtml: pageWith(`TAOS_BACKEND = 'webgl'; (${removeWebGpu})();`),
};

export default {
  files: 'test/**/*.browser.js',
  ...(process.env.TAOS_PROFILE && underProfile(process.env.TAOS_PROFILE)),
  ...(process.env.TAOS_BACKEND === 'webgl' && underWebGl),
  nodeResolve: true,
  concurrency: 1,
  // Runs that start together would otherwise race for the same first free port.
  port: 20_000 + (process.pid % 10_000),
  browserStartTimeout: 180_000,
  testsStartTimeout: 180_000,
  testsFinishTimeout: 900_000,
  testFramework: { config: { timeout: 180_000, grep: process.env.GREP } },
  browsers: [
    chromeLauncher({
      launchOptions: { executablePath: findChrome(), args: chromeFlags(), protocolTimeout: 0 },
    }),
  ],
  middleware: [serveTestData],
  plugins: [...sourcePlugins(process.cwd()), savePicture, sendKeysPlugin(), sendMousePlugin()],
};
