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

/** The manifest's entries for the attributes in the table that the file at `path` exports. */
export async function attributesOf(path, table) {
  const file = join(ROOT, path);
  const types = (await tsImport(pathToFileURL(file).href, import.meta.url))[table];
  const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
  const docs = new Map(docsOf(source, table));
  const whole = docOf(declarationOf(source, table).statement);
  return Object.entries(types).map(([fieldName, type]) => {
    const { description, initial, noDefault } = docs.get(fieldName);
    if (!description) throw new Error(`${table}.${fieldName} in ${path} has no doc comment.`);
    return {
      type: { text: typeOf(type) },
      description,
      name: kebabCase(fieldName),
      default: noDefault || whole.noDefault ? undefined : (initial ?? defaultOf(type)),
      fieldName,
    };
  });
}
