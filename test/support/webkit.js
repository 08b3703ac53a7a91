// WebKitGTK, driven by WebDriver: https://www.w3.org/TR/webdriver2/
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServer } from '../../scripts/static-server.mjs';

const PATIENCE_MS = 180_000;

async function freePort() {
  const { origin, close } = await startServer();
  await close();
  return new URL(origin).port;
}

async function request(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
  return value;
}

/** Resolves to the driver's URL once it listens, and a function that ends all that it started. */
async function startDriver(env) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const driver = spawn('WebKitWebDriver', [`--port=${port}`], {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  driver.stderr.on('data', (text) => (log += text));
  await once(driver, 'spawn');
  const stop = () => driver.exitCode === null && process.kill(-driver.pid);

  const deadline = Date.now() + PATIENCE_MS;
  while (!(await request('GET', `${url}/status`).catch(() => false))) {
    if (driver.exitCode !== null || Date.now() > deadline) {
      stop();
      throw new Error(`WebKitWebDriver did not start. ${log}`);
    }
    await sleep(50);
  }
  return { url, stop };
}

/** One window, with those of Puppeteer's page methods that the tests need. */
export async function openWebKit({ width, height }, env) {
  const { url, stop } = await startDriver(env);
  const timeouts = { script: PATIENCE_MS, pageLoad: PATIENCE_MS };
  const { sessionId } = await request('POST', `${url}/session`, {
    capabilities: { alwaysMatch: { timeouts } },
  }).catch((error) => {
    stop();
    throw error;
  });
  const session = `${url}/session/${sessionId}`;
  const post = (path, body) => request('POST', `${session}/${path}`, body);
  const evaluate = (work, ...args) =>
    post('execute/sync', { script: `return (${work})(...arguments)`, args });
  const pointer = (action) =>
    post('actions', { actions: [{ type: 'pointer', id: 'mouse', actions: [action] }] });
  await post('window/rect', { width, height });

  return {
    evaluate,
    async goto(url) {
      await post('url', { url });
      // The driver may answer before the page's modules have run.
      await evaluate(async () => {
        if (document.readyState === 'complete') return;
        await new Promise((done) => addEventListener('load', done));
      });
    },
    screenshot: async () => Buffer.from(await request('GET', `${session}/screenshot`), 'base64'),
    mouse: {
      move: (x, y) => pointer({ type: 'pointerMove', x, y }),
      down: () => pointer({ type: 'pointerDown', button: 0 }),
      up: () => pointer({ type: 'pointerUp', button: 0 }),
    },
    close: () => request('DELETE', session).finally(stop),
  };
}
