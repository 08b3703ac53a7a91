import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { transform } from 'esbuild';
import { bundleWorker, wgslToModule } from './assets.mjs';

/** Strips types. `npm run typecheck` checks them. */
export function typescript() {
  let tsconfigRaw;
  return {
    name: 'typescript',
    resolveId(source, importer) {
      if (!importer?.endsWith('.ts') || !/^\..*\.js$/.test(source)) return null;
      return this.resolve(source.replace(/\.js$/, '.ts'), importer);
    },
    async transform(code, id) {
      if (!id.endsWith('.ts')) return null;
      tsconfigRaw ??= await readFile('tsconfig.json', 'utf8');
      return transform(code, { loader: 'ts', sourcefile: id, sourcemap: true, tsconfigRaw });
    },
  };
}

export function assets() {
  return {
    name: 'assets',
    async resolveId(source, importer) {
      const [path, kind] = source.split('?');
      if (kind !== 'worker' && kind !== 'url') return null;
      const { id } = await this.resolve(path, importer, { skipSelf: false });
      return `${id}?${kind}`;
    },
    async load(id) {
      const [path, kind] = id.split('?');
      if (path.endsWith('.wgsl')) {
        const code = wgslToModule(await readFile(path, 'utf8'), { minify: true });
        return { code, map: { mappings: '' } };
      }
      if (kind !== 'worker' && kind !== 'url') return null;
      const reference = this.emitFile({
        type: 'asset',
        name: basename(path).replace(/\.ts$/, '.js'),
        source:
          kind === 'worker' ? await bundleWorker(path, { minify: true }) : await readFile(path),
      });
      return `export default import.meta.ROLLUP_FILE_URL_${reference};`;
    },
  };
}
