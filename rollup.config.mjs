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
import { DIST } from './scripts/paths.mjs';

/** Reached by `import()`, but needed by so many first pictures that a round trip would cost more. */
const EAGER = ['src/formats/gltf/tangents.ts'];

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
      ...plugins,
      assets(),
      typescript(),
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
    output: { manualChunks: { core: ['src/taos.ts', ...EAGER] } },
    plugins: [freshOutput(DIST)],
  }),
  entry('taos.classic', 'src/taos.classic.ts', { output: { format: 'iife' } }),
  entry('engine', 'src/engine.ts'),
  entry('geometry', 'src/geometry/index.ts'),
];

// TAOS_ENTRY=taos builds that entry alone.
export default entries.filter(
  ({ input }) => !process.env.TAOS_ENTRY || input[process.env.TAOS_ENTRY],
);
