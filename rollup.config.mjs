import { nodeResolve } from '@rollup/plugin-node-resolve';
import { CORE, groupChunks } from './scripts/build/group-chunks.mjs';
import { linkChunks } from './scripts/build/link-chunks.mjs';
import { pruneOutput } from './scripts/build/prune-output.mjs';
import {
  assets,
  litOnServers,
  litUnderOwnPolicy,
  minified,
  minifiedCss,
  oldestSyntax,
  pureGlMatrix,
  threeUnannounced,
  typescript,
} from './scripts/build/rollup-plugins.mjs';
import { DIST } from './scripts/paths.mjs';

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
      litUnderOwnPolicy(),
      threeUnannounced(),
      pureGlMatrix(),
      nodeResolve(),
      oldestSyntax(),
      process.env.TAOS_MINIFY !== 'off' && minified(CORE, 'webgpu-backend'),
      pruneOutput(),
    ],
  };
}

/**
 * Such an entry only re-exports from its core chunk. If lazy chunks imported from the entry itself,
 * a page that loads it as taos.js?v=2 would run two copies.
 */
function inChunks() {
  return {
    output: { manualChunks: groupChunks(), hoistTransitiveImports: false },
    plugins: [linkChunks()],
  };
}

const entries = [
  entry('taos', 'src/taos.ts', inChunks()),
  entry('taos.classic', 'src/taos.classic.ts', { output: { format: 'iife' } }),
  entry('engine', 'src/engine.ts', inChunks()),
  entry('geometry', 'src/geometry/index.ts'),
];

// TAOS_ENTRY=taos builds that entry alone, and leaves the others as they were.
export default entries.filter(
  ({ input }) => !process.env.TAOS_ENTRY || input[process.env.TAOS_ENTRY],
);
