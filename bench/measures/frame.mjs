import { profileAllocations, profileScript } from './profile.mjs';

const WINDOW_SECONDS = 0.4;
/** A window counts as quicker if it takes less than this share of the last such window's time. */
const FALL = 0.9;
const QUIET_WINDOWS = 3;

/**
 * Draws until the frame time has stopped falling and the page's workers are idle, or for `seconds`.
 * `timeWindow` resolves to a window's mean frame time, its end, and whether workers were busy in it.
 */
export async function warmUp(timeWindow, seconds) {
  const first = await timeWindow();
  let quickest = first;
  let quiet = 0;
  let latest = first;
  while (quiet < QUIET_WINDOWS && latest.end - first.end < 1000 * seconds) {
    latest = await timeWindow();
    if (latest.ms < FALL * quickest.ms) quickest = latest;
    quiet = latest === quickest || latest.busy ? 0 : quiet + 1;
  }
  return { coldMs: first.ms, steadyAtMs: quickest.end, capped: quiet < QUIET_WINDOWS };
}

/** Runs in the page. */
async function timeWindow(seconds) {
  const { ms } = await window.probe.timeFrames(seconds, 2);
  return { ms, end: performance.now(), busy: window.probe.workersWereBusy() };
}

/** Mean time of a frame while the model turns, with the frame rate uncapped. */
export async function measureFrame({ page, open, result }, settings) {
  const { seconds, warmUpSeconds, shots, profile, backend, brief } = settings;
  const draw = (time, frames) =>
    page.evaluate((...args) => window.probe.countFrames(...args), time, frames);
  await open();
  result.loadEventMs = await page.evaluate(() => window.probe.loaded());
  await draw(0, 1);
  Object.assign(
    result,
    await warmUp(() => page.evaluate(timeWindow, WINDOW_SECONDS), warmUpSeconds),
  );
  Object.assign(result, await page.evaluate((time) => window.probe.timeFrames(time, 4), seconds));
  if (backend) result.stats = await page.$eval('taos-model', ({ stats }) => ({ ...stats }));
  else result.meshlets = await page.$eval('.viewer', ({ meshlets }) => meshlets);
  if (backend === 'webgpu' && !brief) {
    result.passes = await page.evaluate(
      (frames) => window.gpuProbe.passesPerFrame(() => window.probe.countFrames(0, frames)),
      Math.min(result.frames / 2, 16),
    );
  }
  if (backend && profile && !brief) {
    result.script = await profileScript(page, () => draw(seconds / 3, 3));
    result.allocations = await profileAllocations(page, () => draw(seconds / 3, 3));
  }
  await page.evaluate(() => window.probe.freeze());
  // A frozen page keeps showing its last moving frame.
  for (let shot = 0; shot < shots && !brief; shot++) {
    await page.evaluate(() => window.probe.thaw());
    await draw(WINDOW_SECONDS, 8);
    await page.evaluate(() => window.probe.freeze());
    (result.shots ??= []).push(await page.screenshot({ type: 'png', optimizeForSpeed: true }));
  }
}
