import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';

/** How long after its load event a viewer may take to show the model. */
const PATIENCE_MS = process.env.TAOS_GPU === 'hardware' ? 6000 : 120_000;

/** How long the picture is given to become final, after the load event. */
const FINAL_MS = process.env.TAOS_GPU === 'hardware' ? 1000 : 5000;

/** The share of a frame that lies in its middle, away from progress bars and toolbars, and passes. */
function shareOf(png, passes) {
  const { data, width, height } = PNG.sync.read(png);
  let count = 0;
  for (let y = Math.floor(0.25 * height); y < 0.75 * height; y++) {
    for (let x = Math.floor(0.25 * width); x < 0.75 * width; x++) {
      const at = 4 * (y * width + x);
      if (passes(data[at], data[at + 1], data[at + 2])) count++;
    }
  }
  return count / (width * height);
}

/** The page is white. */
const showsModel = (png) => shareOf(png, (...rgb) => Math.min(...rgb) < 220) > 0.01;

const colourOf = ({ png }) => shareOf(png, (...rgb) => Math.max(...rgb) - Math.min(...rgb) > 16);

/** The first frame with at least half as many coloured pixels as the viewer's own last one. */
function firstInColour(frames) {
  const final = colourOf(frames.at(-1));
  if (final === 0) throw new Error('The picture never had any colour.');
  return frames.find((frame) => colourOf(frame) >= final / 2);
}

/**
 * `shown` resolves to the time, in ms since 1970, of the first composited frame with the model.
 * With `goesOn`, `frames` gets that one and all that follow.
 */
async function watchScreen(page, goesOn) {
  const session = await page.createCDPSession();
  const frames = [];
  const shown = new Promise((resolve) => {
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      const frame = { png: Buffer.from(data, 'base64'), time: 1000 * metadata.timestamp };
      const seen = frames.length > 0 || showsModel(frame.png);
      if (seen) {
        frames.push(frame);
        resolve(frame.time);
      }
      const stops = seen && !goesOn;
      // A frame may arrive just as the browser ends.
      session
        .send(stops ? 'Page.stopScreencast' : 'Page.screencastFrameAck', stops ? {} : { sessionId })
        .catch(() => {});
    });
  });
  await session.send('Page.startScreencast', { format: 'png', maxWidth: 160, maxHeight: 120 });
  return { shown, frames };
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
export async function measureFirstPicture({ page, open, server, result, benchCase }) {
  const earlier = server.requests.length;
  const codeBefore = (end) =>
    codeSizes(
      server,
      server.requests.filter((_, i) => i >= earlier && server.requestTimes[i] <= end),
    );
  const { shown, frames } = await watchScreen(page, benchCase.colourTarget);
  await open();
  result.loadEventMs = await page.evaluate(() => window.probe.loaded());
  const origin = await page.evaluate(() => performance.timeOrigin);
  const shownAt = await Promise.race([shown, sleep(PATIENCE_MS, 0, { ref: false })]);
  if (!shownAt) throw new Error('The model loaded, but the screen never showed it.');
  result.ms = shownAt - origin;
  if (benchCase.colourTarget) {
    await sleep(FINAL_MS);
    result.colourMs = firstInColour(frames).time - origin;
  }
  // Long tasks are reported a little after they end.
  await sleep(50);
  result.longestTaskMs = await page.evaluate((ms) => window.probe.longestTask(0, ms), result.ms);
  result.code = codeBefore(shownAt);
  result.codeBytes = total(result.code);
  result.codeBytesByLoadEvent = total(codeBefore(Math.max(shownAt, origin + result.loadEventMs)));
}
