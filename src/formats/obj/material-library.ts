import { messageOf } from '../../base/errors.js';
import type { Material } from '../../scene/material.js';
import { rethrowLimit, type ReadContext, type Sliced } from '../model-reader.js';
import type { Polygons } from '../polygons/polygons.js';
import { TextScanner } from '../polygons/text-scanner.js';
import { materialOf, type Statements } from './mtl-material.js';
import { unquote } from './texture-map.js';

const MAX_LIBRARIES = 256;

/** One statement may name several files, and a name may hold spaces. */
function fileNamesOf(statement: string): string[] {
  return statement
    .split(/(?<=\.mtl["']?)\s+/i)
    .map(unquote)
    .filter(Boolean);
}

function looseName(name: string): string {
  return unquote(name)
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');
}

interface Definition {
  statements: Statements;
  /** The folder of its library, which its maps are relative to. */
  folder: string;
}

function* parseLibrary(
  bytes: Uint8Array,
  path: string,
  definitions: Map<string, Definition>,
  context: ReadContext,
): Sliced {
  const scanner = new TextScanner(bytes, context);
  // A library with a path on its author's disk was found beside the model.
  const folder = /^([a-z]:[\\/]|file:|data:)/i.test(path)
    ? ''
    : path.slice(0, path.replaceAll('\\', '/').lastIndexOf('/') + 1);
  let statements: Statements | undefined;
  for (; !scanner.done; scanner.nextLine()) {
    if (scanner.due) yield;
    const keyword = scanner.word();
    if (keyword === 'newmtl') {
      const name = scanner.rest();
      statements = new Map();
      if (!definitions.has(name)) definitions.set(name, { statements, folder });
    } else if (keyword) statements?.set(keyword, scanner.rest());
  }
}

/** Fills in `polygons.materials`. A library or a material that is missing is only a warning. */
export async function loadMaterials(
  libraries: Set<string>,
  names: Set<string>,
  { context, materials }: Polygons,
): Promise<void> {
  const paths = [...new Set([...libraries].flatMap(fileNamesOf))].slice(0, MAX_LIBRARIES);
  const files = await Promise.all(
    paths.map((path) =>
      context.sibling(path).catch((error: unknown) => {
        rethrowLimit(error);
        context.options.signal?.throwIfAborted();
        context.warn('left-out', `its materials are missing (${messageOf(error)})`);
      }),
    ),
  );
  const definitions = new Map<string, Definition>();
  for (const [index, bytes] of files.entries()) {
    if (bytes) await context.run(parseLibrary(bytes, paths[index], definitions, context));
  }

  const loosely = new Map([...definitions].map(([name, found]) => [looseName(name), found]));
  const made = new Map<Definition, Material>();
  for (const name of names) {
    const found = definitions.get(name) ?? loosely.get(looseName(name));
    if (found) {
      made.set(found, made.get(found) ?? materialOf(name, found.statements, found.folder, context));
      materials.set(name, made.get(found)!);
    } else if (files.every(Boolean)) {
      context.warn(
        'left-out',
        `the material "${name.slice(0, 200)}" is not in ${paths.join(', ')}`,
      );
    }
    if (context.slicer.due) await context.slicer.pause();
  }
}
