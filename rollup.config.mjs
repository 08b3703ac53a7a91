import { resolve } from 'node:path';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import {
  assets,
  freshOutput,
  letForConst,
  litOnServers,
  minified,
  minifiedCss,
  pureGlMatrix,
  typescript,
} from './scripts/build/rollup-plugins.mjs';
import { isGlMatrixFunction, splitGlMatrix } from './scripts/build/split-gl-matrix.mjs';
import { DIST, ROOT } from './scripts/paths.mjs';

/** Reached by `import()`, but needed by so many first pictures that a round trip would cost more. */
const EAGER = ['src/formats/gltf/tangents.ts'];

/** Names the chunk of all that the first picture imports, and that of the maths which it does not. */
function coreAndMaths() {
  let core, graph;
  return (id, { getModuleInfo }) => {
    // Each rebuild in watch mode has its own.
    if (graph !== getModuleInfo) {
      graph = getModuleInfo;
      core = new Set(['src/taos.ts', ...EAGER].map((path) => resolve(ROOT, path)));
      for (const module of core) getModuleInfo(module).importedIds.forEach((it) => core.add(it));
    }
    if (core.has(id)) return 'core';
    return isGlMatrixFunction(id) ? 'maths' : undefined;
  };
}

/**
 * Each entry is bundled by itself. Chunks shared between them would break the first picture's code
 * into many requests, which also compress worse than one.
 */
function entry(name, input, { output, plugins = [] } = {}) {
  return {
    input: { [name]: input },
    preserveEntrySignatures: 'strict',
    output: {
      dir: DIST,
      format: 'es',
      sourcemap: true,
      generatedCode: { preset: 'es2015', symbols: false },
      chunkFileNames: `chunks/${name === 'taos' ? '' : `${name}/`}[name]-[hash:7].js`,
      assetFileNames: 'assets/[name]-[hash][extname]',
      ...output,
    },
    plugins: [
      assets(),
      typescript(),
      ...plugins,
      minifiedCss(),
      litOnServers(),
      pureGlMatrix(),
      nodeResolve(),
      process.env.TAOS_MINIFY !== 'off' && [letForConst(), minified('core')],
    ],
  };
}

const entries = [
  // taos.js only re-exports from the core chunk. If lazy chunks imported from taos.js itself, a page
  // that loads it as taos.js?v=2 would run two copies.
  entry('taos', 'src/taos.ts', {
    output: { manualChunks: coreAndMaths() },
    plugins: [freshOutput(DIST), splitGlMatrix()],
  }),
  entry('taos.classic', 'src/taos.classic.ts', { output: { format: 'iife' } }),
  entry('engine', 'src/engine.ts'),
  entry('geometry', 'src/geometry/index.ts'),
];

// TAOS_ENTRY=taos builds that entry alone.
export default entries.filter(
  ({ input }) => !process.env.TAOS_ENTRY || input[process.env.TAOS_ENTRY],
);
