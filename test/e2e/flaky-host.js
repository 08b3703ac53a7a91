// Serves the build from another origin, badly on request, to pages under the documented policy.
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, beforeEach } from 'node:test';
import { DIST, ROOT } from '../../scripts/paths.mjs';
import { lazyFiles } from '../support/built-files.js';
import { startSite } from '../support/site.js';
import { snippetsOf } from '../support/snippets.js';

export const SMALL = 'quality="fast" style="width: 48px; height: 48px"';

function policyFor(origin) {
  const { code } = snippetsOf(join(ROOT, 'docs/hosting.md')).find((it) => it.language === 'http');
  const own = code.replace('Content-Security-Policy: ', '');
  // The last is for the tests' own markup.
  return `${own.replace("script-src 'self'", `script-src ${origin}`)}; connect-src 'self' ${origin}; worker-src blob: ${origin}; style-src 'unsafe-inline'`;
}

/**
 * Call inside `describe`, after `useSite`. For a file in the build, `host.failures` holds how many
 * more requests get a 503, and `host.stalled` has it if they get no answer until `host.resume()`.
 * `host.delivered` lists the files that were sent.
 */
export function useFlakyHost(site) {
  const held = [];
  const deliveries = new EventEmitter();
  let server;
  const host = {
    failures: new Map(),
    stalled: new Set(),
    delivered: [],
    resume() {
      host.stalled.clear();
      for (const answer of held.splice(0)) answer();
    },
    async whenDelivered(file) {
      while (!host.delivered.includes(file)) await once(deliveries, 'file');
    },
    /** `window.warnings` collects the warnings' messages. */
    async show(body) {
      site.routes['/flaky.html'] = (_, response) => {
        response.setHeader('Content-Security-Policy', policyFor(server.origin));
        const script = `<script type="module" src="${server.origin}/dist/taos.js"></script>`;
        response.end(`<!doctype html>${script}<body style="margin: 0; padding: 20px">${body}`);
      };
      const page = await site.open();
      await page.evaluateOnNewDocument(() => {
        window.warnings = [];
        addEventListener('warning', ({ detail }) => window.warnings.push(detail.message), true);
      });
      await page.goto(`${site.origin}/flaky.html`, { waitUntil: 'domcontentloaded' });
      return page;
    },
  };

  function answer(file, response) {
    if (host.stalled.has(file)) return held.push(() => answer(file, response));
    const failures = host.failures.get(file) ?? 0;
    host.failures.set(file, failures - 1);
    if (failures > 0) return response.writeHead(503).end();
    host.delivered.push(file);
    deliveries.emit('file');
    response.end(readFileSync(join(DIST, file)));
  }

  before(async () => {
    const headers = { 'Access-Control-Allow-Origin': '*', 'Cache-Control': 'no-store' };
    server = await startSite({ headers });
    for (const file of lazyFiles()) {
      server.routes[`/dist/${file}`] = (_, response) => answer(file, response);
    }
  });
  beforeEach(() => {
    host.failures.clear();
    host.resume();
    host.delivered.length = 0;
  });
  after(() => server.close());
  return host;
}
