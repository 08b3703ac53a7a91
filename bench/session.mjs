import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChrome } from '../scripts/browser.mjs';
import { ROOT, TEST_DATA } from '../scripts/paths.mjs';
import { startServer } from '../scripts/static-server.mjs';
import { describeAdapter, expectBackend, openWatchedPage } from '../scripts/watched-page.mjs';
import { CORPUS_MODELS, HERDS } from './cases.mjs';
import { herdOf } from './scenes/herd.mjs';
import { STRESS_SCENES } from './scenes/stress-scenes.mjs';
import { startSlowLink } from './slow-link.mjs';
import { codeFolders, pageFor, VIEWERS } from './viewers.mjs';

const FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
  '--disable-dawn-features=timestamp_quantization',
  // Gives the adapter's full name.
  '--enable-webgpu-developer-features',
];
const UNCAPPED = ['--disable-frame-rate-limit', '--disable-gpu-vsync'];

/** Serves the viewers, the demo and the models. Stress scenes are generated when first needed. */
export async function startBenchServer({ dist, baseline, scale = 1 }) {
  const folders = { ...codeFolders(dist, baseline), '/demo/': join(ROOT, 'demo') };
  const server = await startServer({ folders });
  function bytesOf(model) {
    if (model in HERDS) return herdOf(bytesOf(HERDS[model]), scale);
    return STRESS_SCENES[model]?.(scale) ?? readFileSync(join(TEST_DATA, CORPUS_MODELS[model]));
  }
  function modelUrl(model) {
    if (model.startsWith('/')) return model;
    const path = `/models/${model}.glb`;
    server.routes[path] ??= bytesOf(model);
    return path;
  }
  return { ...server, folders, modelUrl };
}

/**
 * Starts a cold browser, runs `measure({ page, open, server, result })` in it and ends it, whatever
 * happens. `open()` navigates to the page that shows `benchCase` in `viewer`. Resolves to `result`
 * as `measure` filled it in, with the page's problems and, unless `brief`, the adapter and a
 * screenshot.
 */
export async function inColdBrowser({ server, benchCase, viewer, timeoutSeconds, brief }, measure) {
  server.routes['/'] = pageFor(viewer, { ...benchCase, src: server.modelUrl(benchCase.model) });
  const browser = await launchChrome({
    args: [...FLAGS, ...(benchCase.measure === 'frame' ? UNCAPPED : [])],
    hardware: benchCase.software ? false : undefined,
    // Otherwise the inspector copies every download.
    networkEnabled: false,
    timeout: 1000 * timeoutSeconds,
  });

  const link = benchCase.link && (await startSlowLink(server, benchCase.link));

  // Filled in step by step, so that a fault or a timeout late in a case keeps its figures.
  const result = {};
  async function run() {
    const [width, height] = benchCase.size;
    const { backend } = VIEWERS[viewer];
    const page = await openWatchedPage(browser, { backend, width, height });
    result.problems = page.problems;
    const watchesGpu = backend === 'webgpu' && ['frame', 'rest'].includes(benchCase.measure);
    for (const probe of ['probe.js', ...(watchesGpu ? ['gpu-probe.js'] : [])]) {
      await page.evaluateOnNewDocument(readFileSync(join(ROOT, 'bench/page', probe), 'utf8'));
    }
    const open = () => page.goto((link ?? server).origin, { waitUntil: 'domcontentloaded' });
    await measure({ page, open, server, result, benchCase });
    if (backend) await expectBackend(page, backend);
    if (brief) return;
    result.screenshot ??= await page.screenshot({ type: 'jpeg', quality: 85 });
    result.adapter = await describeAdapter(page);
  }

  let timer;
  const timeout = new Promise((_, reject) => {
    timer = setTimeout(
      reject,
      1000 * timeoutSeconds,
      new Error(`Gave up after ${timeoutSeconds} s`),
    );
  });
  await Promise.race([run(), timeout]).catch((error) => (result.error = error.message));
  clearTimeout(timer);
  link?.close();
  // A busy page would hold up a polite close.
  process.kill(
    process.platform === 'win32' ? browser.process().pid : -browser.process().pid,
    'SIGKILL',
  );
  await browser.close();
  return result;
}
