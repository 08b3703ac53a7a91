import { entryOf } from '../../base/maps.js';
import type { Sliced } from '../../base/sliced.js';
import type { Material } from '../../scene/material.js';
import type { ReadContext } from '../model-reader.js';
import type { LibraryRequest, MaterialAnswer } from '../polygons/looks.js';
import { nameOf, withoutComment } from '../polygons/names.js';
import { TextScanner } from '../polygons/text-scanner.js';
import { fetchLibraries } from './library-files.js';
import { MapFiles } from './map-files.js';
import { materialOf, type Definition } from './mtl-material.js';
import { chooseTangents } from './numbering.js';
import { unquote } from './texture-map.js';

/** By the key of each name. */
type Definitions = Map<string, Definition>;

/** Only ASCII loses its case, and not after a high byte, where it may be half of a letter. */
function loosened(key: string): string {
  return unquote(key)
    .replace(/[A-Z]/g, (letter, at: number, text: string) =>
      /[^\t -~]/.test(text.charAt(at - 1)) ? letter : letter.toLowerCase(),
    )
    .replace(/[ \t_]+/g, ' ');
}

const beforeHash = (key: string): string => withoutComment(key.split(/[ \t]#(?!\d)/, 1)[0]);

/** Pairs of ways to read a used name and a defined one, from the strictest to the loosest. */
const READINGS: [used: (key: string) => string, defined: (key: string) => string][] = [
  [(key) => key, (key) => key],
  [loosened, loosened],
  [withoutComment, withoutComment],
  [(key) => loosened(withoutComment(key)), (key) => loosened(withoutComment(key))],
  [(key) => loosened(beforeHash(key)), loosened],
  [loosened, (key) => loosened(beforeHash(key))],
];

function* parseLibrary(
  bytes: Uint8Array,
  path: string,
  context: ReadContext,
): Sliced<Definition[]> {
  const definitions: Definition[] = [];
  const scanner = new TextScanner(bytes, context);
  // A library with a path on its author's disk was found beside the model.
  const folder = /^([a-z]:[\\/]|file:|data:)/i.test(path)
    ? ''
    : path.slice(0, path.replaceAll('\\', '/').lastIndexOf('/') + 1);
  const library = { folder, fromBlender: false };
  let statements: Definition['statements'] | undefined;
  for (; !scanner.done; scanner.nextLine()) {
    if (scanner.due) yield;
    const keyword = scanner.word();
    if (keyword === 'newmtl') {
      const name = nameOf(scanner.restBytes());
      statements = new Map();
      definitions.push({ name, statements, library });
    } else if (keyword) statements?.set(keyword, scanner.rest());
    else if (!statements)
      library.fromBlender ||= /^#\s*Blender.{0,40}MTL File/i.test(scanner.rest());
  }
  return definitions;
}

/** Finds the definition of each name, by the first reading under which there is one. */
function* matchNames(names: Iterable<string>, definitions: Definitions): Sliced<Definitions> {
  const matches: Definitions = new Map();
  let unmatched = [...names].filter(Boolean);
  for (const [readUsed, readDefined] of READINGS) {
    if (unmatched.length === 0) break;
    const index: Definitions = new Map();
    for (const [key, definition] of definitions) {
      entryOf(index, readDefined(key), () => definition);
      yield;
    }
    for (const key of unmatched) {
      const found = index.get(readUsed(key));
      if (found) matches.set(key, found);
      yield;
    }
    unmatched = unmatched.filter((key) => !matches.has(key));
  }
  return matches;
}

/** A file without `usemtl` means its library's only material, unless that would only dim its colours. */
function impliedMaterial(
  definitions: Definitions,
  hasColors: boolean,
  context: ReadContext,
): Definitions {
  const [only] = definitions.values();
  if (definitions.size > 1) {
    context.warn('left-out', `it has no "usemtl" to choose among ${definitions.size} materials`);
  }
  const isMeant = definitions.size === 1 && (!hasColors || only.statements.has('map_kd'));
  return new Map(isMeant ? [['', only]] : []);
}

function* makeMaterials(
  matches: Definitions,
  names: Map<string, string>,
  files: MapFiles,
): Sliced<Map<string, Material>> {
  const materials = new Map<string, Material>();
  const made = new Map<Definition, Material>();
  for (const [key, definition] of matches) {
    const name = names.get(key) || definition.name.text;
    const material = entryOf(made, definition, () => materialOf(name, definition, files));
    materials.set(key, material);
    yield;
  }
  return materials;
}

/** A library, a material or a map that is missing is only a warning. */
export async function loadMaterials(
  request: LibraryRequest,
  context: ReadContext,
): Promise<MaterialAnswer<Material>> {
  const { materialNames, labels, hasUvs, hasColors } = request;
  const namesNone = materialNames.size === 1 && materialNames.has('');
  const libraries = await fetchLibraries(request.libraries, context);
  const definitions: Definitions = new Map();
  const plainlyNamed: Definition[] = [];
  for (const { path, bytes, failure, asNamed } of libraries) {
    for (const definition of bytes ? await context.run(parseLibrary(bytes, path, context)) : []) {
      entryOf(definitions, definition.name.key, () => definition);
      if (asNamed) plainlyNamed.push(definition);
    }
    // Exporters name a library even for a bare mesh, which loses nothing without it.
    if (!bytes && (!namesNone || hasUvs)) {
      context.warn('left-out', `its materials are missing (${failure})`);
    }
  }
  const labelsWithTangents = await context.run(chooseTangents(plainlyNamed, labels));

  const matches = namesNone
    ? impliedMaterial(definitions, hasColors, context)
    : await context.run(matchNames(materialNames.keys(), definitions));
  const paths = libraries.map(({ path }) => path).join(', ');
  for (const [key, name] of libraries.every(({ bytes }) => bytes) ? materialNames : []) {
    if (!key || matches.has(key)) continue;
    context.warn('left-out', `the material "${name.slice(0, 200)}" is not in ${paths}`);
  }

  const files = new MapFiles(context);
  let materials = await context.run(makeMaterials(matches, materialNames, files));
  if (files.trusted.size > 0) {
    // Making them asked for their maps. Now it is known which of those came.
    await context.imagesLoaded();
    await files.tryDecoding();
    materials = await context.run(makeMaterials(matches, materialNames, files));
  }
  return { materials, labelsWithTangents };
}
