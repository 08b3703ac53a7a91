import { join } from 'node:path';
import { launchChrome } from './browser.mjs';
import { DIST, ROOT } from './paths.mjs';
import { startServer } from './static-server.mjs';
import { openWatchedPage } from './watched-page.mjs';

/** Runs in the page. Returns a PNG's bytes. */
async function capture(viewer, { width, height, time, attributes, children }) {
  for (const name in attributes) viewer.setAttribute(name, attributes[name]);
  viewer.insertAdjacentHTML('beforeend', children);
  // Off the page, the element draws only what is asked of it.
  viewer.style.cssText = `position: fixed; top: -100vh; width: ${width / 16}px; height: ${height / 16}px`;
  document.body.append(viewer);
  await viewer.whenSettled();
  viewer.pause();
  if (time) viewer.currentTime = time;
  viewer.jumpCameraToGoal();
  await new Promise(requestAnimationFrame);
  const blob = await viewer.toBlob({ width, height });
  viewer.remove();
  return [...new Uint8Array(await blob.arrayBuffer())];
}

/**
 * Calls `work` with a function that opens a page of the demo, with the built bundle, and gives a
 * PNG of each of its first `count` viewers. The environment's QUALITY may be `fast`.
 */
export async function photographDemo(work) {
  const server = await startServer({ folders: { '/': join(ROOT, 'demo'), '/dist/': DIST } });
  const browser = await launchChrome();

  async function photograph(path, { count = 1, attributes, ...options }) {
    const page = await openWatchedPage(browser);
    await page.evaluateOnNewDocument(() =>
      addEventListener('DOMContentLoaded', () => (document.querySelector('main').hidden = true)),
    );
    await page.goto(`${server.origin}/${path}`);
    attributes = { quality: process.env.QUALITY ?? 'auto', ...attributes };
    const pictures = [];
    for (const viewer of (await page.$$('taos-model')).slice(0, count)) {
      const shot = { children: '', attributes, ...options };
      pictures.push(Buffer.from(await viewer.evaluate(capture, shot)));
    }
    await page.close();
    if (page.problems.length > 0) throw new Error(page.problems.join('\n'));
    return pictures;
  }

  try {
    await work(photograph);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}
