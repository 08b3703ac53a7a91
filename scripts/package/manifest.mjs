// The custom-elements manifest, read from the doc comments and attribute tables of the elements.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create, ts } from '@custom-elements-manifest/analyzer';
import { ROOT } from '../paths.mjs';
import { attributesOf } from './attribute-rows.mjs';

const SOURCES = [
  'src/elements/viewer/viewer-element.ts',
  'src/elements/taos-model.ts',
  'src/elements/children/elements.ts',
];
const MODULE = 'dist/taos.js';

const isPublic = ({ name, privacy }) => /^\w+$/.test(name) && (privacy ?? 'public') === 'public';
/** The analyzer lists a static accessor once for `get` and once for `set`. */
const isFirstOfItsName = ({ name }, index, all) =>
  all.findIndex((other) => other.name === name) === index;

/** The analyzer cannot see the attributes and properties that the tables define. */
function withAttributes({ members = [], ...element }) {
  const attributes = attributesOf(element.tagName);
  const properties = attributes.map(({ name, fieldName, ...rest }) => ({
    ...rest,
    kind: 'field',
    name: fieldName,
    attribute: name,
    reflects: true,
  }));
  const superclass = { name: 'HTMLElement', package: 'global:' };
  return {
    ...element,
    superclass,
    mixins: undefined,
    attributes,
    members: [...properties, ...members.filter(isPublic).filter(isFirstOfItsName)],
  };
}

/** The class declaration of each tag. */
export function readElements() {
  const modules = SOURCES.map((path) =>
    ts.createSourceFile(path, readFileSync(join(ROOT, path), 'utf8'), ts.ScriptTarget.Latest, true),
  );
  // The base classes are no part of the package, so nothing should point at them.
  const text = JSON.stringify(create({ modules }), (key, value) =>
    key === 'inheritedFrom' ? undefined : value,
  );
  return JSON.parse(text)
    .modules.flatMap(({ declarations }) => declarations)
    .filter(({ tagName }) => tagName)
    .map(withAttributes);
}

export function manifestOf(elements) {
  const exports = elements.flatMap(({ name, tagName }) => [
    { kind: 'js', name, declaration: { name, module: MODULE } },
    { kind: 'custom-element-definition', name: tagName, declaration: { name, module: MODULE } },
  ]);
  return {
    schemaVersion: '1.0.0',
    modules: [{ kind: 'javascript-module', path: MODULE, declarations: elements, exports }],
  };
}

/** The words of a type such as `'auto' | 'fast'`. */
export function keywordsOf({ type }) {
  return [...type.text.matchAll(/'([^']+)'/g)].map(([, word]) => word);
}
