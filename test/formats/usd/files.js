// Loads USD files as if they were dropped.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { listFiles } from '../../../scripts/paths.mjs';
import { loadModel } from '../../../src/formats/load-model.js';

/** `files` has the contents by path. */
export function loadFiles(files, options) {
  const dropped = Object.entries(files).map(([path, contents]) => new File([contents], path));
  return loadModel(dropped, options);
}

/** The root gets a folder's only model name, so that no other layer is taken for the model. */
export function loadFromFolder(folder, root, options) {
  const others = listFiles(folder, '').filter((path) => /\.\w+$/.test(path));
  const files = others.map((path) => [relative(folder, path), readFileSync(path)]);
  return loadFiles(
    { ...Object.fromEntries(files), 'root.glb': readFileSync(`${folder}/${root}`) },
    options,
  );
}
