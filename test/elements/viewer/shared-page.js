import assert from 'node:assert/strict';
import { afterEach, before } from 'node:test';
import { openWatchedPage } from '../../../scripts/watched-page.mjs';
import { blocks } from './fixtures.js';

export const MODEL_ROUTES = {
  '/cube.gltf': blocks(),
  '/rich.gltf': blocks([{}], { rich: true }),
  '/tower.gltf': blocks([{ scale: [1, 4, 1] }, { translation: [1, -1.5, 0] }]),
  '/bench.gltf': blocks([{ scale: [5, 0.3, 1] }, { translation: [2, -0.6, 0] }]),
  '/screw.gltf': blocks([{ scale: [0.001, 0.003, 0.001], translation: [0.01, 0, 0] }]),
  '/site.gltf': blocks([{ scale: [1e4, 2e3, 6e3], translation: [3e4, 0, -2e4] }]),
};

/**
 * One tab for a whole suite, since each new one compiles the shaders again. Call it inside
 * `describe`, after `useSite`. The tab is `shared.page`.
 */
export function useSharedPage(site, head = '') {
  const shared = {};
  before(async () => {
    site.routes['/shared.html'] =
      `<!doctype html><html lang="en"><title>Viewer</title><script type="module" src="/dist/taos.js"></script>${head}<body style="margin:0">`;
    shared.page = await openWatchedPage(site.browser);
    shared.page.setDefaultTimeout(Number(process.env.VIEWER_TIMEOUT ?? 180_000));
    await shared.page.goto(`${site.origin}/shared.html`);
  });
  afterEach(() => assert.deepEqual(shared.page.problems.splice(0), []));
  return shared;
}

export function assertNear(actual, expected, tolerance, what = '') {
  const near = [expected]
    .flat()
    .every((value, i) => Math.abs([actual].flat()[i] - value) <= tolerance);
  assert.ok(near, `${what} ${actual} is not within ${tolerance} of ${expected}`);
}
