// The files that readers.mjs times: the real ones, and made ones at a size and at ten times it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { TEST_DATA } from '../scripts/paths.mjs';
import { sheetPackage } from '../test/support/3mf-writer.js';
import { stepOf } from '../test/support/step-writer.js';
import { USD_FILES } from './usd-files.mjs';

const partsAssembly = (count) =>
  stepOf((step) => {
    const assembly = step.product('');
    for (let index = 0; index < count; index++) {
      const { solid, faces } = step.box([1, 2, 1 + index]);
      step.paint(faces[0], 'red');
      const part = step.product('', [solid]);
      for (let use = 0; use < 10; use++)
        step.place(part, assembly, step.frame([index, use * 3, 0]));
    }
  });

function asUsdc(text) {
  const folder = mkdtempSync(join(tmpdir(), 'taos-usd-'));
  const [from, to] = ['a.usda', 'a.usdc'].map((name) => join(folder, name));
  try {
    writeFileSync(from, text);
    execFileSync(process.env.USDCAT, [from, '-o', to]);
    return readFileSync(to);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function* makers() {
  const folder = join(TEST_DATA, 'formats');
  for (const { path, companions = [] } of JSON.parse(readFileSync(join(folder, 'index.json')))) {
    // The peers fetch no other layer or part.
    const isWhole = !companions.some((name) => /\.(usd|stp)/.test(name));
    if (isWhole && /^(usd|3mf|step)\//.test(path))
      yield [basename(path), () => readFileSync(join(folder, path))];
  }
  for (const size of [1, 10]) {
    for (const [name, write] of Object.entries(USD_FILES)) {
      yield [`${name} x${size}.usda`, () => write(size)];
      if (process.env.USDCAT) yield [`${name} x${size}.usdc`, () => asUsdc(write(size))];
    }
    yield [`sheet x${size}.3mf`, () => sheetPackage(Math.round(224 * size ** 0.5))];
    yield [`parts used 10 times x${size}.step`, () => partsAssembly(20 * size)];
  }
}

/** Gives `[name, bytes]` for each name that matches. */
export function* readerFiles(wanted) {
  for (const [name, make] of makers()) if (wanted.test(name)) yield [name, Buffer.from(make())];
}
