import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEST_DATA } from '../paths.mjs';

export const REAL_TIME = ['model-viewer', 'babylon', 'filament', 'gltf-sample-viewer'];
export const PATH_TRACED = ['blender-cycles'];

const readJson = (path) => JSON.parse(readFileSync(join(TEST_DATA, path), 'utf8'));

export function readScenarios() {
  const models = new Map(readJson('corpus/index.json').map((model) => [model.path, model]));
  return readJson('references/scenarios.json').map((scenario) => ({
    ...scenario,
    extensions: models.get(scenario.model).extensionsUsed,
  }));
}

export function referenceFile(scenario, renderer) {
  return join(TEST_DATA, 'references', scenario.name, `${renderer}.webp`);
}

/** Few scenarios that between them use every extension that any does, and one that uses none. */
export function coverExtensions(scenarios) {
  const missing = new Set(scenarios.flatMap(({ extensions }) => extensions));
  const gain = ({ extensions }) => extensions.filter((name) => missing.has(name)).length;
  const chosen = scenarios.filter(({ extensions }) => extensions.length === 0).slice(0, 1);
  while (missing.size > 0) {
    const best = scenarios.reduce((a, b) => (gain(b) > gain(a) ? b : a));
    for (const name of best.extensions) missing.delete(name);
    chosen.push(best);
  }
  return chosen;
}
