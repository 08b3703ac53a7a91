import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { assets, typescript } from './scripts/build/rollup-plugins.mjs';

export default {
  input: { taos: 'src/taos.ts', engine: 'src/engine.ts', geometry: 'src/geometry/index.ts' },
  output: {
    dir: process.env.TAOS_DIST ?? 'dist',
    format: 'es',
    sourcemap: true,
    chunkFileNames: 'chunks/[name]-[hash].js',
    assetFileNames: 'assets/[name]-[hash][extname]',
  },
  plugins: [assets(), typescript(), nodeResolve(), terser({ ecma: 2022, module: true })],
};
