// Bundles the SDF benchmark into a folder that needs only Node and Chrome:
//   node bench/sdf/build.mjs [folder] && TAOS_GPU=hardware node out/bench-sdf/run.mjs
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { build } from 'esbuild';
import { rollup } from 'rollup';
import { assets, typescript } from '../../scripts/build/rollup-plugins.mjs';
import { ROOT } from '../../scripts/paths.mjs';

const folder = process.argv[2] ?? join(ROOT, 'out/bench-sdf');

/** The page is JavaScript, and names the sources as the tests do. */
const sources = {
  name: 'sources',
  resolveId(source, importer) {
    if (!/^\.\.\/\.\.\/src\/.*\.js$/.test(source)) return null;
    return this.resolve(source.replace(/\.js$/, '.ts'), importer);
  },
};

await rm(join(folder, 'site'), { recursive: true, force: true });
const page = await rollup({
  input: join(ROOT, 'bench/sdf/page.js'),
  plugins: [sources, assets(), typescript(), nodeResolve()],
  onwarn: (warning, warn) => warning.code === 'CIRCULAR_DEPENDENCY' || warn(warning),
});
await page.write({ dir: join(folder, 'site'), format: 'es' });

await build({
  entryPoints: [join(ROOT, 'bench/sdf/run.mjs')],
  outfile: join(folder, 'run.mjs'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  // Some of puppeteer's dependencies are CommonJS.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});
console.log(`Run it with: node ${join(folder, 'run.mjs')}`);
