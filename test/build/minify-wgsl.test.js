import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { minifyWgsl } from '../../scripts/build/minify-wgsl.mjs';
import { listFiles } from '../../scripts/paths.mjs';

/** The longest match at each place, as the WGSL grammar has it. */
const TOKEN = /[\w.]+|>>=|<<=|&&|\|\||->|--|\+\+|>>|<<|[=!<>+\-*/%&|^]=|\S/g;

describe('the WGSL minifier', () => {
  const cases = [
    ['let a : f32 = b  +  c ;', 'let a:f32=b+c;'],
    ['a - -b', 'a- -b'],
    ['a & &b', 'a& &b'],
    ['a / *b', 'a/ *b'],
    ['var a: vec2<f32> = b;', 'var a:vec2<f32> =b;'],
    ['a /* b /* c */ d */ e', 'a e'],
    ['a // b /* c\nd', 'a d'],
    ['a /* // */ b', 'a b'],
    ['return .5;', 'return .5;'],
  ];
  for (const [source, expected] of cases) {
    it(`writes ${JSON.stringify(source)} as ${expected}`, () => {
      assert.equal(minifyWgsl(source), expected);
    });
  }

  it('keeps every token of every shader', () => {
    const files = listFiles('shaders', '.wgsl');
    assert.ok(files.length > 0);
    for (const file of files) {
      const source = readFileSync(file, 'utf8').replace(/#include.*/g, '');
      const uncommented = source.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
      assert.deepEqual(minifyWgsl(source).match(TOKEN), uncommented.match(TOKEN), file);
    }
  });
});
