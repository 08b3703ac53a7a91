// Gives the chunks the form that src/base/chunk-loader.ts loads, which says why. This chunk:
//   import { a } from './core.js'; import { b } from './shared.js'; ...; export { c };
// becomes:
//   import { a } from './core.js'; export default function ({ b }) { ...; return { c }; }
import { basename } from 'node:path';
import MagicString from 'magic-string';
import { CORE } from './group-chunks.mjs';

const TABLE_MODULE = /src[\\/]base[\\/]chunk-table\.ts$/;
const TABLE_MARK = '__CHUNK_TABLE__';
/** Rollup adds the `then` for a module that shares its chunk. */
const LAZY_IMPORT = /\(\) => import\('(\.[^']+)'\)(?:\.then\(n => n\.([\w$]+)\))?/g;

const list = (pairs) => `{ ${pairs.map(([key, value]) => `${key}: ${value}`).join(', ')} }`;

/** The function returns values, not live bindings, so no other chunk would see a later change. */
function refuseVariables(program, exported, { name }) {
  const variables = program.body
    .filter(({ kind }) => kind === 'let')
    .flatMap(({ declarations }) => declarations.map(({ id }) => id.name));
  const found = exported.find(([, local]) => variables.includes(local));
  if (found) throw new Error(`The chunk ${name} exports the variable ${found[1]}. Use a const.`);
}

/** What a statement takes from another chunk and what it exports, as `[outer name, local name]`. */
function bindingsOf({ type, source, specifiers }) {
  if (type === 'ImportDeclaration') {
    const taken = specifiers.map(({ imported, local }) => [
      imported?.name ?? 'default',
      local.name,
    ]);
    return { taken, given: [] };
  }
  const inside = ({ local, exported }) => (source ? `$passed_${exported.name}` : local.name);
  return {
    taken: source ? specifiers.map((it) => [it.local.name, inside(it)]) : [],
    given: specifiers.map((it) => [it.exported.name, inside(it)]),
  };
}

function wrapInFunction(edited, program, chunk, needs) {
  const parameters = needs.map(() => []);
  const exported = [];
  let header = '';
  for (const node of program.body.filter(({ type }) => /^(Import|Export)/.test(type))) {
    const { taken, given } = bindingsOf(node);
    exported.push(...given);
    edited.remove(node.start, node.end);
    if (!node.source) continue;
    const at = needs.findIndex((file) => basename(file) === basename(node.source.value));
    if (at >= 0) parameters[at].push(...taken);
    else
      header += `import { ${taken.map((pair) => pair.join(' as '))} } from ${node.source.raw};\n`;
  }
  refuseVariables(program, exported, chunk);
  edited
    .prepend(`${header}export default function (${parameters.map(list)}) {\n`)
    .append(`\nreturn ${list(exported)};\n}`);
}

const isLazy = ({ isEntry, name }) => !isEntry && name !== CORE;

/** The source of a `ChunkTable`. */
function tableOf(chunks) {
  const rows = Object.values(chunks)
    .filter(isLazy)
    .map(({ name, fileName, imports }) => {
      const needs = imports.map((file) => chunks[file]).filter(isLazy);
      const names = JSON.stringify(needs.map((need) => need.name));
      return [JSON.stringify(name), `[() => import('./${basename(fileName)}'), ${names}]`];
    });
  return list(rows);
}

export function linkChunks() {
  return {
    name: 'link-chunks',
    load: (id) => (TABLE_MODULE.test(id) ? `export const CHUNK_TABLE = ${TABLE_MARK};` : null),
    renderChunk(code, chunk, _, { chunks }) {
      if (code.replace(LAZY_IMPORT, '').includes("import('./")) {
        this.error(`An import() in ${chunk.name} is not written as lazy(() => import(...)).`);
      }
      const fromCore = new Set();
      const throughLoader = (_, path, key) => {
        const target = Object.values(chunks).find((it) => it.fileName.endsWith(path.slice(1)));
        const pick = key ? `.then((exports) => exports.${key})` : '';
        if (isLazy(target)) return `($load) => $load('${target.name}')${pick}`;
        // The module was so small that it joined the core.
        fromCore.add(`import { ${key} as $core_${key} } from '${path}';\n`);
        return `async () => $core_${key}`;
      };
      const edited = new MagicString(code)
        .replaceAll(LAZY_IMPORT, throughLoader)
        .replace(TABLE_MARK, () => tableOf(chunks));
      if (isLazy(chunk)) {
        const needs = chunk.imports.filter((file) => isLazy(chunks[file]));
        wrapInFunction(edited, this.parse(code), chunk, needs);
      }
      edited.prepend([...fromCore].join(''));
      return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
    },
  };
}
