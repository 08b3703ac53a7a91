// The four kinds of import that are not TypeScript, shared by the build and the test server:
//   x.wgsl        the shader and its includes, as a list of source pieces
//   x.glsl        the shader's text
//   x.js?worker   the URL of x.ts, bundled into one self-contained module
//   package/x?url the URL of a file copied as it is
import { build } from 'esbuild';
import { decoderGlue } from './decoder-glue.mjs';
import { minifyWgsl } from './minify-wgsl.mjs';
import { TARGETS } from './targets.mjs';

const INCLUDE = /^#include "(.+)"/gm;

/** A shader file's own text, without what it includes. */
export function wgslBody(source, { minify }) {
  const body = source.replace(INCLUDE, '');
  return minify ? minifyWgsl(body) : body;
}

/** Includes become imports, so a piece that many shaders use is shipped once. */
export function wgslToModule(source, { minify }) {
  const includes = [...source.matchAll(INCLUDE)].map(([, path]) =>
    path.startsWith('.') ? path : `./${path}`,
  );
  const pieces = includes.map((_, index) => `...include${index}`);
  pieces.push(JSON.stringify(wgslBody(source, { minify })));
  return [
    ...includes.map((path, index) => `import include${index} from ${JSON.stringify(path)};`),
    `export default [${pieces.join(', ')}];`,
  ].join('\n');
}

/** Line breaks stay, since the preprocessor reads them. */
export function glslToModule(source) {
  return `export default ${JSON.stringify(source.replace(/^\s*(\/\/.*\n\s*)*/gm, ''))};`;
}

/** Gives esbuild's output files. `options` are esbuild's too. */
export async function bundleWorker(path, options) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    format: 'esm',
    target: TARGETS,
    write: false,
    plugins: [decoderGlue],
    logLevel: 'error',
    // Emscripten's glue names Node's modules on a branch that browsers never take.
    external: ['crypto', 'fs', 'path', 'node:*'],
    ...options,
  });
  return outputFiles;
}
