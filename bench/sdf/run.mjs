// Runs from the folder that build.mjs makes, and prints JSON. SDF_TRIANGLES and SDF_RESOLUTION
// choose other sizes, which a software adapter needs.
import { fileURLToPath } from 'node:url';
import { launchChrome } from '../../scripts/browser.mjs';
import { startServer } from '../../scripts/static-server.mjs';
import { describeAdapter, openWatchedPage } from '../../scripts/watched-page.mjs';

const sizes = (process.env.SDF_TRIANGLES ?? '100000,1000000').split(',').map(Number);
const resolution = Number(process.env.SDF_RESOLUTION ?? 64);

const server = await startServer({
  folders: { '/': fileURLToPath(new URL('site', import.meta.url)) },
  routes: { '/': '<!doctype html><script type="module" src="page.js"></script>' },
});
const browser = await launchChrome();
const report = { resolution, results: [], problems: [] };
try {
  for (const triangles of sizes) {
    // A new page for each size, so that its first bake pays for the code, the worker and the shader.
    const page = await openWatchedPage(browser);
    await page.goto(server.origin);
    report.adapter ??= await describeAdapter(page);
    report.cores ??= await page.evaluate(() => navigator.hardwareConcurrency);
    report.results.push(await page.evaluate((...a) => window.measure(...a), triangles, resolution));
    report.problems.push(...page.problems);
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}
const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
console.log(JSON.stringify(report, rounded, 2));
process.exitCode = report.problems.length > 0 ? 1 : 0;
