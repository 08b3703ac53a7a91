import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { minifyWgsl } from '../../scripts/build/minify-wgsl.mjs';
import { shortenLocals } from '../../scripts/build/shorten-locals.mjs';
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

describe('shortening the locals of WGSL functions', () => {
  const cases = {
    'leaves members, attributes and globals': [
      'fn f(@builtin(position)position:vec4f)->f32{return position.x+view.position.y;}',
      'fn f(@builtin(position)a:vec4f)->f32{return a.x+view.position.y;}',
    ],
    'lets an initialiser see the outer meaning': [
      'fn f(){let length=length(v);return length;}',
      'fn f(){let a=length(v);return a;}',
    ],
    'ends a scope with its block': [
      'fn f(){{var<function>size=1;size++;}return size;}',
      'fn f(){{var<function>a=1;a++;}return size;}',
    ],
    'ends the scope of a counter with its loop': [
      'fn f(){for(var step=0;step<2;step++){g(step);}return step(0,1);}',
      'fn f(){for(var a=0;a<2;a++){g(a);}return step(0,1);}',
    ],
    'picks no name that is in use': [
      'fn f(one:f32){let two=a*one*1e5;return two;}',
      'fn f(b:f32){let c=a*b*1e5;return c;}',
    ],
  };
  for (const [name, [source, expected]] of Object.entries(cases)) {
    it(name, () => assert.equal(shortenLocals(source), expected));
  }
});
