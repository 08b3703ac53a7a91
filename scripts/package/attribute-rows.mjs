// Describes attributes from their tables in src/elements. A row's doc comment gives the meaning,
// and its value gives the type and the default. Two tags in a comment change the default:
// `@default x` for one that a driver works out, and `@noDefault`, on a row or a whole table, for
// attributes whose absence leaves something else in charge.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tsImport } from 'tsx/esm/api';
import ts from 'typescript';
import { ROOT } from '../paths.mjs';

async function readModule(path) {
  const file = join(ROOT, path);
  return {
    tables: await tsImport(pathToFileURL(file).href, import.meta.url),
    source: ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest),
  };
}

const VIEWER = await readModule('src/elements/viewer/attributes.ts');
const CHILDREN = await readModule('src/elements/children/attribute-tables.ts');

const kebabCase = (name) => name.replace(/[A-Z]/g, '-$&').toLowerCase();

function docOf(node) {
  const { comment, tags = [] } = node.jsDoc?.at(-1) ?? {};
  const tag = (name) => tags.find(({ tagName }) => tagName.text === name);
  return {
    description: comment?.replace(/\s+/g, ' '),
    initial: tag('default')?.comment,
    noDefault: !!tag('noDefault'),
  };
}

function declarationOf(source, table) {
  const statement = source.statements.find(
    (each) => each.declarationList?.declarations[0].name.text === table,
  );
  return { statement, rows: statement.declarationList.declarations[0].initializer.properties };
}

/** `[property, doc]` for each row, also of tables that are spread in. Later ones win. */
function docsOf(source, table) {
  return declarationOf(source, table).rows.flatMap((row) =>
    ts.isSpreadAssignment(row)
      ? docsOf(source, row.expression.text)
      : [[row.name.text, docOf(row)]],
  );
}

function typeOf({ kind = 'string' }) {
  return Array.isArray(kind) ? kind.map((word) => `'${word}'`).join(' | ') : kind;
}

function defaultOf(type) {
  const shown = type.show ? type.show(null) : type.initial;
  return ['string', 'number'].includes(typeof shown) ? String(shown) : undefined;
}

/** The manifest's entries for a tag's attributes. A child element's table is named after its tag. */
export function attributesOf(tagName) {
  const kind = tagName.replace('taos-', '').toUpperCase();
  const [{ tables, source }, table] =
    kind === 'MODEL' ? [VIEWER, 'ATTRIBUTES'] : [CHILDREN, `${kind}_ATTRIBUTES`];
  const docs = new Map(docsOf(source, table));
  const whole = docOf(declarationOf(source, table).statement);
  return Object.entries(tables[table]).map(([fieldName, type]) => {
    const { description, initial, noDefault } = docs.get(fieldName);
    if (!description) throw new Error(`${table}.${fieldName} has no doc comment.`);
    return {
      type: { text: typeOf(type) },
      description,
      name: kebabCase(fieldName),
      default: noDefault || whole.noDefault ? undefined : (initial ?? defaultOf(type)),
      fieldName,
    };
  });
}
