import { setTimeout as sleep } from 'node:timers/promises';

/** From a script making every material see-through until the picture has settled again. */
export async function measureSeeThrough({ page, open, result }) {
  await open();
  result.loadEventMs = await page.evaluate(() => window.probe.loaded());
  const [start, end] = await page.$eval('taos-model', async (element) => {
    await element.whenSettled();
    await window.probe.drain();
    // The edit gets a task of the page's own, so that it counts if it is long.
    await new Promise((resolve) => setTimeout(resolve));
    const began = performance.now();
    for (const material of element.model.materials) {
      const { pbrMetallicRoughness: pbr } = material;
      material.setAlphaMode('BLEND');
      pbr.setBaseColorFactor([...pbr.baseColorFactor.slice(0, 3), 0.3]);
    }
    await element.whenSettled();
    await window.probe.drain();
    return [began, performance.now()];
  });
  result.ms = end - start;
  // Long tasks are reported a little after they end.
  await sleep(50);
  result.longestTaskMs = await page.evaluate(
    (...span) => window.probe.longestTask(...span),
    start,
    end,
  );
  result.stats = await page.$eval('taos-model', ({ stats }) => ({ ...stats }));
}
