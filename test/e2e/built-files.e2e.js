// Looks at the files of the build.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, describe, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { DIST, listFiles, ROOT } from '../../scripts/paths.mjs';
import { blocks } from '../elements/viewer/fixtures.js';

const read = (file) => readFileSync(file, 'utf8');
const matches = (file, pattern) => [...read(file).matchAll(pattern)].map(([, found]) => found);

describe('the built files', () => {
  const chunks = listFiles(join(DIST, 'chunks'), '.js');

  it('hold few chunks that are not worth a request', () => {
    const own = chunks.filter((file) => dirname(file) === join(DIST, 'chunks'));
    const tiny = own.filter((file) => gzipSync(read(file)).length < 1000);
    assert.ok(tiny.length < own.length / 5, `${tiny.length} of ${own.length} are under 1 kB`);
  });

  it('import no chunk statically but the core, since that could not be tried again', () => {
    const imported = chunks.flatMap((file) => matches(file, /(?:from|import)\s*"(\.[^"]+)"/g));
    assert.notEqual(imported.length, 0);
    assert.deepEqual(
      imported.filter((path) => !path.startsWith('./core-')),
      [],
    );
  });

  it('read a model without a browser, whatever else shares the chunks that it needs', async () => {
    const { loadModel } = await import(pathToFileURL(join(DIST, 'engine.js')));
    const { variants, clips } = await loadModel(new Blob([blocks([{}], { rich: true })]));
    assert.deepEqual([variants.length, clips.length], [2, 2]);
  });

  it("have no syntax that Safari 16.0 refuses, not even in a dependency's code", () => {
    const classBlockOrLookbehind = /(.{0,20}(?:\bstatic\s*\{|\(\?<[=!]).{0,20})/g;
    const found = listFiles(DIST, '.js').flatMap((file) => matches(file, classBlockOrLookbehind));
    assert.deepEqual(found, []);
  });
});

describe('a build of one entry', () => {
  const folder = mkdtempSync(join(tmpdir(), 'taos-build-'));
  after(() => rmSync(folder, { recursive: true }));

  it('leaves the other entries whole, and removes what no entry uses', () => {
    cpSync(DIST, folder, { recursive: true });
    const stale = join(folder, 'chunks/stale-1234567.js');
    writeFileSync(stale, '');
    const env = { ...process.env, TAOS_DIST: folder, TAOS_ENTRY: 'taos', TAOS_MINIFY: 'off' };
    execSync('npx rollup -c --silent', { cwd: ROOT, env });

    const reached = new Set(['taos.js', 'engine.js'].map((name) => join(folder, name)));
    for (const file of reached) {
      assert.ok(existsSync(file), `${file} is gone`);
      if (!file.endsWith('.js')) continue;
      for (const path of matches(file, /["'](\.\.?\/[^"']+-[\w-]{7,8}\.(?:js|wasm))["'?]/g)) {
        reached.add(join(dirname(file), path));
      }
    }
    assert.ok([...reached].some((file) => file.includes(join('chunks', 'engine'))));
    assert.equal(existsSync(stale), false);
  });
});
