// Draws the pictures of docs/sdf.md from the built bundle: node scripts/sdf-pictures.mjs
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { launchChrome } from './browser.mjs';
import { DIST, ROOT } from './paths.mjs';
import { startServer } from './static-server.mjs';
import { openWatchedPage } from './watched-page.mjs';

const SIZE = 400;
const VIEWS = ['sdf-slice', 'sdf-surface', 'sdf-gradient', 'sdf-steps'];
const PAGE = `<!doctype html><script type="module" src="/dist/taos.js"></script>
<body style="margin: 0">
<taos-model src="models/robot.glb" quality="fast" sdf-resolution="96"
  camera-orbit="30deg 80deg 140%" style="width: ${SIZE}px; height: ${SIZE}px"></taos-model>`;

const folder = join(ROOT, 'docs/images');
await mkdir(folder, { recursive: true });
const server = await startServer({
  folders: { '/': join(ROOT, 'demo'), '/dist/': DIST },
  routes: { '/pictures.html': PAGE },
});
const browser = await launchChrome();
try {
  const page = await openWatchedPage(browser, { width: SIZE, height: SIZE });
  await page.goto(`${server.origin}/pictures.html`);
  for (const view of VIEWS) {
    await page.$eval(
      'taos-model',
      (element, debug) => Object.assign(element, { debug }).whenSettled(),
      view,
    );
    const png = await page.screenshot({ omitBackground: true });
    await sharp(png)
      .webp({ quality: 90 })
      .toFile(join(folder, `${view}.webp`));
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}
