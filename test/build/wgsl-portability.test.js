import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { listFiles } from '../../scripts/paths.mjs';

/** The aliases of array types, direct or through other aliases, that `source` calls. */
function constructedArrayAliases(source) {
  const code = source.replace(/\/\/.*/g, ' ');
  const declarations = [...code.matchAll(/\balias\s+(\w+)\s*=\s*(\w+)/g)];
  const types = new Map(declarations.map(([, name, type]) => [name, type]));
  const isArray = (type) => type === 'array' || (types.has(type) && isArray(types.get(type)));
  return [...types.keys()].filter(
    (name) => isArray(name) && new RegExp(`\\b${name}\\s*\\(`).test(code),
  );
}

describe('WGSL that Safari 26 compiles wrongly', () => {
  it('is told from what it compiles well', () => {
    const aliases = 'alias Row = array<u32, 2>; alias Pair = Row; alias Color = vec3f;';
    assert.deepEqual(constructedArrayAliases(`${aliases} let a = Row(1, 2);`), ['Row']);
    assert.deepEqual(constructedArrayAliases(`${aliases} let a = Pair ();`), ['Pair']);
    assert.deepEqual(constructedArrayAliases(`${aliases} var a: Row; let b = Color();`), []);
  });

  it('is in no shader: none constructs an array through a type alias', () => {
    // As one text, since an alias may be used in another file. TypeScript holds WGSL too.
    const files = [...listFiles('shaders', '.wgsl'), ...listFiles('src', '.ts')];
    const source = files.map((file) => readFileSync(file, 'utf8')).join('\n');
    assert.match(source, /@compute/);
    assert.deepEqual(constructedArrayAliases(source), []);
  });
});
