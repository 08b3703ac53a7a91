import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const DIST = resolve(ROOT, process.env.TAOS_DIST ?? 'dist');
/** Holds `corpus/` and `references/`: other people's models and renders, never committed. */
export const TEST_DATA = resolve(ROOT, process.env.TAOS_TEST_DATA ?? '../shared');
export const hasTestData = existsSync(join(TEST_DATA, 'corpus/index.json'));

/** The files at any depth in one of the project's folders whose names end in `suffix`. */
export function listFiles(folder, suffix) {
  return readdirSync(resolve(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(suffix))
    .map((name) => resolve(ROOT, folder, name))
    .sort();
}
