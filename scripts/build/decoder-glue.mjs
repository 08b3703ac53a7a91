// Draco, Basis and Open CASCADE come with Emscripten glue that is written for a script tag, and the
// last two build their bindings with `new Function`, which a strict content security policy
// forbids. This esbuild plugin makes modules of them, and swaps the generated code for closures.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';

// Stands in for the end of embind's craftInvokerFunction, and uses its variables.
const CALL_INTO_WASM = `var invokerFn = function (...values) {
  const destructors = needsDestructorStack ? [] : null;
  const types = argTypes.slice(isClassMethodFunc ? 1 : 2);
  if (isClassMethodFunc) values.unshift(this);
  const wired = types.map((type, index) => type.toWireType(destructors, values[index]));
  const result = cppInvokerFunc(cppTargetFunc, ...wired);
  if (destructors) runDestructors(destructors);
  else types.forEach((type, index) => type.destructorFunction?.(wired[index]));
  if (returns) return argTypes[0].fromWireType(result);
};`;

// The same for __emval_get_method_caller. Kind 1 is a constructor.
const CALL_OUT_OF_WASM = `var invokerFunction = function (object, method, destructors, pointer) {
  const values = types.map((type) => {
    const value = type.readValueFromPointer(pointer);
    pointer += type.argPackAdvance;
    return value;
  });
  if (kind === 0) values.unshift(object);
  const result = kind === 1 ? new method(...values) : method.call(...values);
  if (!retType.isVoid) return emval_returnValue(retType, destructors, result);
};`;

const EMBIND_SWAPS = [
  ['var invokerFn=newFunc(Function,args)(...closureArgs);', CALL_INTO_WASM],
  ['var invokerFunction=newFunc(Function,params)(...args);', CALL_OUT_OF_WASM],
];

const GLUE = {
  'draco_wasm_wrapper.js': { factory: 'DracoDecoderModule', swaps: [] },
  'basis_transcoder.js': { factory: 'BASIS', swaps: EMBIND_SWAPS },
  'occt-import-js.js': { factory: 'occtimportjs', swaps: EMBIND_SWAPS },
};

export const decoderGlue = {
  name: 'decoder-glue',
  setup(build) {
    const filter = /(draco_wasm_wrapper|basis_transcoder|occt-import-js)\.js$/;
    build.onLoad({ filter }, async ({ path }) => {
      const { factory, swaps } = GLUE[basename(path)];
      let source = await readFile(path, 'utf8');
      for (const [generated, closure] of swaps) {
        if (!source.includes(generated)) throw new Error(`${path} no longer has "${generated}".`);
        source = source.replace(generated, closure);
      }
      return { contents: `var module, exports, define;\n${source}\nexport default ${factory};` };
    });
  },
};
