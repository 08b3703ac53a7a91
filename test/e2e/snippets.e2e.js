// Runs every `html` and `js` block of the README and the docs, on a page at the demo's root.
// A `js` block runs as a module beside the nearest `html` block above it, and a canvas.
// Only a block that mentions `missing` may cause an error, a warning or a failed request.
// Under WebGL, a block may be told of that backend's limits, and one that needs WebGPU must say so.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, it } from 'node:test';
import { listFiles, ROOT } from '../../scripts/paths.mjs';
import { shrinkModels } from '../support/shrink-models.js';
import { UNDER_WEBGL, useSite } from '../support/site.js';
import { snippetsOf } from '../support/snippets.js';

const TOP_PAGES = readdirSync(ROOT)
  .filter((name) => name.endsWith('.md'))
  .map((name) => join(ROOT, name));
const USUAL_MARKUP = '<taos-model src="models/robot.glb"></taos-model>';
const IMPORT_MAP = JSON.stringify({
  imports: {
    'taos-model': '/dist/taos.js',
    'taos-model/engine': '/dist/engine.js',
    'taos-model/geometry': '/dist/geometry.js',
  },
});
const OWN_SCRIPT = /<script type="module" src="\/dist\/taos\.js"><\/script>/;

const NEEDS_WEBGPU = /sharedDevice|navigator\.gpu|SdfVolume|getSdf/;

const withLocalUrls = (code) =>
  code.replace(/(?<=["'])[^"'\s]*dist\/(?=\w[\w.]*\.js["'])/g, '/dist/');

/** Runs in the page. */
function recordComplaints() {
  window.complaints = [];
  const isExpected = ({ code }) => code === 'backend-limited' && !navigator.gpu;
  for (const type of ['error', 'warning']) {
    document.addEventListener(
      type,
      ({ detail }) => detail && !isExpected(detail) && window.complaints.push(detail.message),
      true,
    );
  }
}

/** Runs in the page. Resolves to what went wrong. */
async function finish() {
  const elements = [...document.querySelectorAll('taos-model')];
  if (elements.length > 0) await customElements.whenDefined('taos-model');
  for (const element of elements) {
    await element.whenSettled().catch((error) => window.complaints.push(error.message));
    const hasContent = element.src || element.querySelector('taos-primitive, taos-asset');
    if (hasContent && element.stats.draws === 0) window.complaints.push('Nothing was drawn.');
  }
  const failed = performance
    .getEntriesByType('resource')
    .filter(
      ({ name, responseStatus }) => !name.startsWith(location.origin) || responseStatus >= 400,
    );
  performance.clearResourceTimings();
  document.body.replaceChildren();
  return [...window.complaints.splice(0), ...failed.map(({ name }) => `Could not fetch ${name}`)];
}

describe('the snippets', () => {
  const site = useSite();
  let sharedPage;

  async function open(body) {
    const loadsItself = /<script[^]*\/dist\/taos\./.test(body);
    const script = loadsItself ? '' : '<script type="module" src="/dist/taos.js"></script>';
    site.routes['/snippet.html'] =
      `<!doctype html><script type="importmap">${IMPORT_MAP}</script>${script}<body>${body}`;
    const page = await site.open(undefined, { width: 800, height: 600 });
    await page.evaluateOnNewDocument(shrinkModels, { width: 64, height: 48 });
    await page.evaluateOnNewDocument(recordComplaints);
    await page.goto(`${site.origin}/snippet.html`);
    return page;
  }

  /** Markup with no script of its own leaves nothing behind, so one page can show it all. */
  async function showMarkup(markup) {
    if (markup.replace(OWN_SCRIPT, '').includes('<script')) return open(markup);
    sharedPage ??= site.keep(await open(''));
    await sharedPage.bringToFront();
    await sharedPage.evaluate((html) => (document.body.innerHTML = html), markup);
    return sharedPage;
  }

  async function runModule(code, markup) {
    site.routes['/snippet.js'] = code;
    const usesPage = /\b(document|customElements)\b/.test(code);
    const page = await open(usesPage ? `${markup}<canvas width="64" height="48"></canvas>` : '');
    await page.evaluate(async () => void (await import('/snippet.js')));
    return page;
  }

  for (const file of [...TOP_PAGES, ...listFiles('docs', '.md')]) {
    let lastMarkup = USUAL_MARKUP;
    for (const { language, code, heading } of snippetsOf(file)) {
      if (language !== 'html' && language !== 'js') continue;
      if (language === 'html') lastMarkup = withLocalUrls(code);
      const markup = lastMarkup;
      it(`${relative(ROOT, file)}, ${heading}: ${language}`, async () => {
        if (UNDER_WEBGL && language === 'js' && NEEDS_WEBGPU.test(code)) {
          const refusal = /WebGPU is not available|requestAdapter/;
          return assert.rejects(runModule(withLocalUrls(code), markup), refusal);
        }
        const page = await (language === 'js'
          ? runModule(withLocalUrls(code), markup)
          : showMarkup(markup));
        const complaints = await page.evaluate(finish);
        if (!/missing/.test(markup + code)) assert.deepEqual(complaints, []);
      });
    }
  }
});
