// For tests of whole pages and of the built bundle (in TAOS_DIST, by default dist/):
//
//   const site = useSite({ routes: { '/a.glb': bytes } });   // inside describe()
//   it('shows a model', async () => {
//     const page = await site.show('<taos-model src="/a.glb"></taos-model>');
//     assert.ok((await screenshotOf(page)).coverage > 0.1);
//   });
import assert from 'node:assert/strict';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { after, afterEach, before } from 'node:test';
import sharp from 'sharp';
import { launchChrome, launchFirefox } from '../../scripts/browser.mjs';
import { DIST, hasTestData, ROOT, TEST_DATA } from '../../scripts/paths.mjs';
import { startServer } from '../../scripts/static-server.mjs';
import { openWatchedPage } from '../../scripts/watched-page.mjs';

/** Options for a `describe` or `it` that needs the corpus. In CI it runs regardless, and fails. */
export const needsTestData = {
  skip: !hasTestData && !process.env.CI && `there is no test data in ${TEST_DATA}`,
};

/** With TAOS_BACKEND=webgl, pages have no WebGPU. */
export const UNDER_WEBGL = process.env.TAOS_BACKEND === 'webgl';

/** Serves the demo at `/`, the bundle at `/dist/` and the corpus at `/test-data/corpus/`. */
export function startSite({ folders, ...options } = {}) {
  const usual = { '/': join(ROOT, 'demo'), '/dist/': DIST, '/test-data/': TEST_DATA };
  return startServer({ folders: { ...usual, ...folders }, ...options });
}

/**
 * Call inside `describe`: one server and one browser for the suite. After each test its pages are
 * closed, and it fails if their `problems` are not empty (a test that expects some takes them out).
 * Options: `browser` ('chromium' or 'firefox'), `launch`, and `routes`, `folders` and `headers`.
 */
export function useSite({ browser = 'chromium', launch, ...serverOptions } = {}) {
  const pages = new Set();
  const kept = new Set();
  let shown = 0;
  const site = {
    /** Opens a path or a URL. `viewport` is `{ width, height, deviceScaleFactor }`. */
    async open(path, viewport) {
      const page = await openWatchedPage(site.browser, viewport);
      pages.add(page);
      if (path) await page.goto(new URL(path, site.origin).href);
      return page;
    },
    /** Opens a page that holds the bundle's script and `body`. */
    show(body, viewport) {
      const path = `/page-${shown++}.html`;
      site.routes[path] =
        `<!doctype html><script type="module" src="/dist/taos.js"></script><body style="margin:0">${body}`;
      return site.open(path, viewport);
    },
    /** Leaves a page open for later tests, which saves compiling its shaders again. */
    keep(page) {
      kept.add(page);
      return page;
    },
  };

  before(async () => {
    Object.assign(site, await startSite(serverOptions));
    site.browser = await (browser === 'firefox' ? launchFirefox : launchChrome)(launch);
  });
  afterEach(async () => {
    const problems = [...pages].flatMap((page) => page.problems.splice(0));
    for (const page of pages) {
      if (kept.has(page)) continue;
      pages.delete(page);
      if (!page.isClosed()) await page.close();
    }
    assert.deepEqual(problems, []);
  });
  after(() => Promise.all([site.browser?.close(), site.close?.()]));
  return site;
}

/** Waits until every `<taos-model>` on the page has settled. */
export function settle(page) {
  return page.evaluate(async () => {
    await customElements.whenDefined('taos-model');
    await Promise.all([...document.querySelectorAll('taos-model')].map((el) => el.whenSettled()));
  });
}

/** A screenshot as RGB bytes. Whatever is transparent in it lies over grey. */
export class Screenshot {
  static async fromPng(png) {
    const { data, info } = await sharp(png)
      .flatten({ background: '#808080' })
      .raw()
      .toBuffer({ resolveWithObject: true });
    return Object.assign(new Screenshot(), { png, data, width: info.width, height: info.height });
  }

  /** The pixel at fractions of the width and height, from the top left. */
  at(u = 0.5, v = 0.5) {
    const start = 3 * (Math.floor(v * this.height) * this.width + Math.floor(u * this.width));
    return [...this.data.subarray(start, start + 3)];
  }

  /** The share of pixels that differ visibly from the top left one. */
  get coverage() {
    let count = 0;
    for (let i = 0; i < this.data.length; i += 3) {
      count += [0, 1, 2].some(
        (channel) => Math.abs(this.data[i + channel] - this.data[channel]) > 8,
      );
    }
    return count / (this.width * this.height);
  }

  /** The root mean square of the differences, from 0 to 255. */
  distanceTo(other) {
    const sum = this.data.reduce((total, value, i) => total + (value - other.data[i]) ** 2, 0);
    return Math.sqrt(sum / this.data.length);
  }

  /** Writes out/pictures/<name>.png. */
  async save(name) {
    await mkdir(join(ROOT, 'out/pictures'), { recursive: true });
    await sharp(this.png).toFile(join(ROOT, 'out/pictures', `${name}.png`));
    return this;
  }
}

/** What the browser shows of one element once it has settled. */
export async function screenshotOf(page, selector = 'taos-model') {
  const element = await page.waitForSelector(selector);
  await element.scrollIntoView();
  await element.evaluate(async (el) => {
    if (el.localName === 'taos-model') await customElements.whenDefined('taos-model');
    await el.whenSettled?.();
  });
  return Screenshot.fromPng(await element.screenshot({ captureBeyondViewport: false }));
}
