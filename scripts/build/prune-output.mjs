import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFiles } from '../paths.mjs';

/** The chunks and assets in `folder` that none of its entries leads to. */
function unusedFiles(folder) {
  const hashed = ['chunks', 'assets']
    .map((name) => join(folder, name))
    .filter(existsSync)
    .flatMap((path) => ['.js', '.wasm'].flatMap((suffix) => listFiles(path, suffix)));
  const used = new Set(readdirSync(folder).map((name) => join(folder, name)));
  for (const file of used) {
    if (!file.endsWith('.js')) continue;
    const code = readFileSync(file, 'utf8');
    for (const other of hashed) if (code.includes(basename(other))) used.add(other);
  }
  return hashed.filter((file) => !used.has(file));
}

/**
 * Removes what earlier builds left, once an entry is written. Other entries keep their files, so a
 * build of one entry, or one that fails half way, leaves them all working.
 */
export function pruneOutput() {
  return {
    name: 'prune-output',
    writeBundle({ dir }) {
      for (const file of unusedFiles(dir)) {
        for (const path of [file, `${file}.map`]) rmSync(path, { force: true });
      }
    },
  };
}
