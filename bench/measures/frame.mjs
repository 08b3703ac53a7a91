import { profileAllocations, profileScript } from './profile.mjs';

/** Mean time of a frame while the model turns, with the frame rate uncapped. */
export async function measureFrame({ page, open, result }, { seconds, profile, backend, brief }) {
  const draw = (time, frames) =>
    page.evaluate((...args) => window.probe.countFrames(...args), time, frames);
  await open();
  result.loadEventMs = await page.evaluate(() => window.probe.loaded());
  await draw(seconds / 3, 3);
  Object.assign(result, await page.evaluate((time) => window.probe.timeFrames(time, 4), seconds));
  if (backend) result.stats = await page.$eval('taos-model', ({ stats }) => ({ ...stats }));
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
}
