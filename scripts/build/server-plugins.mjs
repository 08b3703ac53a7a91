import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { esbuildPlugin } from '@web/dev-server-esbuild';
import { bundleWorker, glslToModule, wgslToModule } from './assets.mjs';

/** Serves src/ unbundled, giving the same meaning to each import as the build does. */
export function sourcePlugins(root) {
  const assets = {
    name: 'assets',
    resolveMimeType: ({ path }) => (/\.(wg|gl)sl$/.test(path) ? 'js' : undefined),
    async serve({ path, query }) {
      const script = (body) => ({ body, type: 'js' });
      const file = join(root, path);
      if ('url' in query || 'worker' in query) {
        const target = 'url' in query ? path : path.replace(/\.[jt]s$/, '.bundled-worker');
        return script(`export default new URL(${JSON.stringify(target)}, location.href).href;`);
      }
      if (path.endsWith('.bundled-worker')) {
        const entry = file.replace(/\.bundled-worker$/, '.ts');
        const [worker] = await bundleWorker(entry);
        return script(worker.text);
      }
      if (path.endsWith('.glsl')) return script(glslToModule(await readFile(file, 'utf8')));
      if (path.endsWith('.wgsl')) {
        return script(wgslToModule(await readFile(file, 'utf8'), { minify: false }));
      }
    },
    resolveImport({ source, context }) {
      if (context.path.endsWith('.bundled-worker')) return source;
      if (!/^\..*\.js$/.test(source)) return undefined;
      const typescript = source.replace(/\.js$/, '.ts');
      return existsSync(join(root, dirname(context.path), typescript)) ? typescript : undefined;
    },
  };
  return [assets, esbuildPlugin({ ts: true, tsconfig: join(root, 'tsconfig.json') })];
}
