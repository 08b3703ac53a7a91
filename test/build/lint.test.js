import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { ESLint } from 'eslint';
import { ROOT } from '../../scripts/paths.mjs';

const eslint = new ESLint({ cwd: ROOT });

/** The expressions that the linter objects to, when they stand in a file of src/. */
async function refusedAmong(expressions) {
  const code = `import { lazy } from './lazy.js';\nexport default [lazy,\n${expressions.join(',\n')}];`;
  const [{ messages }] = await eslint.lintText(code, { filePath: 'src/base/retry.ts' });
  return expressions.filter((_, index) => messages.some(({ line }) => line === index + 3));
}

describe('the linter', () => {
  it('refuses what the oldest browsers lack', async () => {
    const tooNew = [
      "URL.canParse('a')",
      'AbortSignal.any([])',
      'Promise.withResolvers()',
      '[1].toSorted()',
      'new Set([1]).union(new Set([2]))',
      'new Map([[1, 2]]).values().map(String)',
      'Object.groupBy([1], String)',
      'document.body.checkVisibility()',
      'new OffscreenCanvas(1, 1)',
      '/(?<=a)b/',
    ];
    const fine = ['[1].at(-1)', '[1].findLast(Boolean)', 'Object.values({}).map(String)'];
    assert.deepEqual(await refusedAmong([...tooNew, ...fine]), tooNew);
  });

  it('refuses an import() that lazy() could not try again', async () => {
    const bare = [
      "import('./errors.js')",
      "lazy(async () => import('./errors.js'))",
      "lazy(() => import('./errors.js').then(String))",
      'lazy(() => import(location.href))',
    ];
    assert.deepEqual(await refusedAmong([...bare, "lazy(() => import('./errors.js'))"]), bare);
  });
});
