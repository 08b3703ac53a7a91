/** How long a still picture takes to finish after the camera stops, and the memory it then holds. */
export async function measureRest({ page, open, result }) {
  await open();
  await page.evaluate(() => window.probe.loaded());
  const measured = await page.$eval('taos-model', async (element) => {
    await element.whenSettled();
    const firstSettledMs = performance.now();
    const earlierFrames = element.stats.framesDrawn;
    element.cameraOrbit = '25deg 70deg auto';
    element.jumpCameraToGoal();
    let ms;
    const passes = await window.gpuProbe.passesPerFrame(async () => {
      await element.whenSettled();
      await window.probe.drain();
      ms = performance.now() - firstSettledMs;
      return element.stats.framesDrawn - earlierFrames;
    });
    return { ms, firstSettledMs, frames: element.stats.framesDrawn - earlierFrames, passes };
  });
  Object.assign(result, measured);
  result.screenshot = await page.screenshot({ type: 'png' });
  result.gpuBytes = await page.evaluate(() => window.gpuProbe.liveBytes());
  result.stats = await page.$eval('taos-model', ({ stats }) => ({ ...stats }));
}
