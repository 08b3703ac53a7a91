import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { transform, transformSync } from 'esbuild';
import MagicString from 'magic-string';
import { minify } from 'terser';
import { DIST, ROOT } from '../paths.mjs';
import { bundleWorker, glslToModule, wgslToModule } from './assets.mjs';
import { TARGETS } from './targets.mjs';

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

/** Vite turns a smaller asset into a data: URL, which a strict policy would not let a worker load. */
const VITE_INLINE_LIMIT = 4096;

/** Emits a worker's source map, and gives the worker. esbuild names both, as one names the other. */
async function workerAsset(context, path) {
  const files = await bundleWorker(path, {
    minify: true,
    sourcemap: true,
    outdir: join(DIST, 'assets'),
    entryNames: '[name]-[hash]',
  });
  const assetOf = (ending) => {
    const file = files.find((output) => output.path.endsWith(ending));
    return { fileName: `assets/${basename(file.path)}`, source: file.text };
  };
  context.emitFile({ type: 'asset', ...assetOf('.map') });
  return assetOf('.js');
}

export function assets() {
  const small = new Set();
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
      if (/\.(wg|gl)sl$/.test(path)) {
        const source = await readFile(path, 'utf8');
        const code = path.endsWith('.glsl')
          ? glslToModule(source)
          : wgslToModule(source, { minify: true });
        // Each line of the module points at the shader's start, which is enough to tell its origin.
        const mappings = code
          .split('\n')
          .map(() => 'AAAA')
          .join(';');
        return { code, map: { sources: [path], sourcesContent: [source], names: [], mappings } };
      }
      if (kind !== 'worker' && kind !== 'url') return null;
      const file =
        kind === 'worker'
          ? await workerAsset(this, path)
          : { name: basename(path), source: await readFile(path) };
      const reference = this.emitFile({ type: 'asset', ...file });
      if (Buffer.byteLength(file.source) <= VITE_INLINE_LIMIT) small.add(reference);
      return `export default import.meta.ROLLUP_FILE_URL_${reference};`;
    },
    // Bundlers recognise exactly this form, and copy the file.
    resolveFileUrl({ relativePath, referenceId }) {
      const path =
        relativePath.replace(/^(?!\.)/, './') + (small.has(referenceId) ? '?no-inline' : '');
      return `new URL(${JSON.stringify(path)}, import.meta.url).href`;
    },
  };
}

function replacing(name, files, pattern, replacement) {
  return {
    name,
    transform(code, id) {
      if (!files.test(id)) return null;
      const edited = new MagicString(code).replaceAll(pattern, replacement);
      if (!edited.hasChanged()) return null;
      return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
    },
  };
}

/** Minifies the css`` templates that hold no expression or escape. */
export function minifiedCss() {
  return replacing('minified-css', /\.ts$/, /\bcss`([^`$\\]*)`/g, (_, css) => {
    const { code } = transformSync(css, { loader: 'css', minifyWhitespace: true });
    return `css\`${code.trim()}\``;
  });
}

/** Edits a dependency's file, and stops the build if a new version no longer has the text. */
function patching(name, file, pattern, replacement) {
  const { transform } = replacing(name, file, pattern, replacement);
  return {
    name,
    transform(code, id) {
      if (!file.test(id)) return null;
      return transform(code, id) ?? this.error(`${id} no longer has ${pattern}.`);
    },
  };
}

const LIT_HTML = /lit-html[\\/]lit-html\.js$/;

/** Lets the one bundle be imported where there is no DOM, as Lit's own Node build does. */
export function litOnServers() {
  return [
    patching(
      'lit-element-on-servers',
      /reactive-element\.js$/,
      'extends HTMLElement',
      'extends (globalThis.HTMLElement ?? Object)',
    ),
    patching(
      'lit-html-on-servers',
      LIT_HTML,
      '=document,',
      '=globalThis.document ?? { createTreeWalker() {} },',
    ),
  ];
}

/**
 * lit-html has no setting for its Trusted Types policy, whose name pages do not allow. It is given
 * ours, on first use, so that a second copy of the script which renders nothing creates none.
 */
export function litUnderOwnPolicy() {
  const module = JSON.stringify(join(ROOT, 'src/base/trusted-types.ts'));
  return patching(
    'lit-under-own-policy',
    LIT_HTML,
    /^([^]*?)\w+\.createPolicy\("lit-html",\{createHTML:\w+=>\w+\}\)/g,
    (_, before) =>
      `import { ownPolicy } from ${module};${before}{ createHTML: (markup) => ownPolicy().createHTML(markup) }`,
  );
}

/** three would leave its version on `window`, and a page's own copy would then warn of ours. */
export function threeUnannounced() {
  return patching(
    'three-unannounced',
    /three\.core\.js$/,
    /^if \( typeof (window|__THREE_DEVTOOLS__) !== 'undefined' \)/gm,
    'if (false)',
  );
}

/** gl-matrix makes some functions by calling others, which would keep them even when unused. */
export function pureGlMatrix() {
  return replacing(
    'pure-gl-matrix',
    /gl-matrix/,
    /^export var \w+ = (?=function \(\) \{)/gm,
    '$&/*#__PURE__*/',
  );
}

/** Rewrites syntax that the oldest browsers lack, in our code and our dependencies' alike. */
export function oldestSyntax() {
  return {
    name: 'oldest-syntax',
    transform: (code) => transform(code, { target: TARGETS, sourcemap: true }),
  };
}

/** Comments that tell a user's bundler to leave an `import()` alone. */
const BUNDLER_HINT = /webpackIgnore|@vite-ignore/;

/** Terser keeps such hints and wins a few percent, but is slow, so it gets only the chunks named. */
export function minified(...thoroughly) {
  return {
    name: 'minified',
    renderChunk(code, { name }, { format }) {
      if (!thoroughly.includes(name)) {
        const options = { minify: true, sourcemap: true, target: TARGETS, legalComments: 'none' };
        return transform(code, format === 'es' ? { ...options, format: 'esm' } : options);
      }
      return minify(code, {
        ecma: 2022,
        module: true,
        sourceMap: true,
        compress: { passes: 2 },
        format: { comments: BUNDLER_HINT },
      });
    },
  };
}
