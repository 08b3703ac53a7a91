import { setTimeout as sleep } from 'node:timers/promises';

/** The first call of an export `method` on a page at rest, so with the download of its code. */
export async function measureExport({ page, open, result, benchCase }) {
  await open();
  result.loadEventMs = await page.evaluate(() => window.probe.loaded());
  const [start, end, fileBytes] = await page.$eval(
    '.viewer',
    async (element, method) => {
      await element.whenSettled?.();
      await window.probe.drain();
      await new Promise((resolve) => setTimeout(resolve, 500));
      const began = performance.now();
      const file = await element[method]();
      const ended = performance.now();
      const blob = file instanceof Blob ? file : await (await fetch(file)).blob();
      return [began, ended, blob.size];
    },
    benchCase.method,
  );
  Object.assign(result, { ms: end - start, fileBytes });
  // Long tasks are reported a little after they end.
  await sleep(50);
  result.longestTaskMs = await page.evaluate(
    (...span) => window.probe.longestTask(...span),
    start,
    end,
  );
}
