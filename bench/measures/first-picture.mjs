import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';

/** How long after its load event a viewer may take to show the model. */
const PATIENCE_MS = process.env.TAOS_GPU === 'hardware' ? 6000 : 120_000;

/** The page is white. Progress bars and toolbars lie outside the middle that is looked at. */
function showsModel(png) {
  const { data, width, height } = PNG.sync.read(png);
  let drawn = 0;
  for (let y = Math.floor(0.25 * height); y < 0.75 * height; y++) {
    for (let x = Math.floor(0.25 * width); x < 0.75 * width; x++) {
      const at = 4 * (y * width + x);
      if (Math.min(data[at], data[at + 1], data[at + 2]) < 220) drawn++;
    }
  }
  return drawn > 0.01 * width * height;
}

/** `shown` resolves to the time, in ms since 1970, of the first composited frame with the model. */
async function watchScreen(page) {
  const session = await page.createCDPSession();
  const shown = new Promise((resolve) => {
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      const seen = showsModel(Buffer.from(data, 'base64'));
      if (seen) resolve(1000 * metadata.timestamp);
      // A frame may arrive just as the browser ends.
      session
        .send(seen ? 'Page.stopScreencast' : 'Page.screencastFrameAck', seen ? {} : { sessionId })
        .catch(() => {});
    });
  });
  await session.send('Page.startScreencast', { format: 'png', maxWidth: 160, maxHeight: 120 });
  return { shown };
}

/** The gzipped size of each of the viewer's own files among `paths`. */
function codeSizes(server, paths) {
  const sizes = {};
  for (const path of paths.filter((each) => each.startsWith('/code/'))) {
    const [prefix, folder] = Object.entries(server.folders).find(([start]) =>
      path.startsWith(start),
    );
    const name = path.slice(prefix.length);
    sizes[name] = gzipSync(readFileSync(join(folder, name))).length;
  }
  return sizes;
}

const total = (sizes) => Object.values(sizes).reduce((sum, size) => sum + size, 0);

/** From navigation to the first composited frame that shows the model. */
export async function measureFirstPicture({ page, open, server, result }) {
  const earlier = server.requests.length;
  const codeBefore = (end) =>
    codeSizes(
      server,
      server.requests.filter((_, i) => i >= earlier && server.requestTimes[i] <= end),
    );
  const { shown } = await watchScreen(page);
  await open();
  result.loadEventMs = await page.evaluate(() => window.probe.loaded());
  const origin = await page.evaluate(() => performance.timeOrigin);
  const shownAt = await Promise.race([shown, sleep(PATIENCE_MS, 0, { ref: false })]);
  if (!shownAt) throw new Error('The model loaded, but the screen never showed it.');
  result.ms = shownAt - origin;
  // Long tasks are reported a little after they end.
  await sleep(50);
  result.longestTaskMs = await page.evaluate((ms) => window.probe.longestTaskBefore(ms), result.ms);
  result.code = codeBefore(shownAt);
  result.codeBytes = total(result.code);
  result.codeBytesByLoadEvent = total(codeBefore(Math.max(shownAt, origin + result.loadEventMs)));
}
