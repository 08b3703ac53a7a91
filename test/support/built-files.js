import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST } from '../../scripts/paths.mjs';

/** The files that taos.js fetches on demand, as paths in the build. */
export function lazyFiles() {
  return ['chunks', 'assets']
    .flatMap((folder) => readdirSync(join(DIST, folder)).map((name) => `${folder}/${name}`))
    .filter((file) => /\.(js|wasm)$/.test(file) && !file.startsWith('chunks/core-'));
}

const sourcesOf = (file) => JSON.parse(readFileSync(join(DIST, `${file}.map`))).sources;

/** Whether a file of the build has any of three's own code, as against the decoders that it ships. */
export const holdsThree = (file) =>
  file.endsWith('.js') &&
  sourcesOf(file).some((path) => /node_modules\/three\/(?!examples\/jsm\/libs\/)/.test(path));

/** The chunk or worker that holds a source file, so that tests need not know how chunks are named. */
export function lazyFileWith(source) {
  const found = lazyFiles().find(
    (file) => file.endsWith('.js') && sourcesOf(file).some((path) => path.endsWith(source)),
  );
  assert.ok(found, `${source} is not loaded on demand`);
  return found;
}
