import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { elementReference, REFERENCE_FILE } from '../../scripts/package/reference.mjs';

it('the element reference says what the source says', async () => {
  const isCurrent = readFileSync(REFERENCE_FILE, 'utf8') === (await elementReference());
  assert.ok(isCurrent, 'docs/elements.md is out of date: run `npm run docs`');
});
