// Making tangents renumbers vertices, and pages store those numbers in `data-surface`. So which
// parts get tangents is settled here by rules that must never change, and not by the material that
// a part ends up with. A normal map on any other part takes its frame from the UVs, in the shader.
import { entryOf } from '../../base/maps.js';
import type { Sliced } from '../../base/sliced.js';
import { labelOf } from '../polygons/names.js';
import { BUMP_MAPS, NORMAL_MAPS, type Definition } from './mtl-material.js';
import { parseMap, unquote } from './texture-map.js';

function looseLabel(label: string): string {
  return unquote(label)
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');
}

/** Whether the map's file is there, or can be read, makes no difference. */
function namesNormalMap({ statements }: Definition): boolean {
  return [NORMAL_MAPS, BUMP_MAPS].some((keywords) => {
    const statement = keywords.map((word) => labelOf(statements.get(word) ?? '')).find(Boolean);
    return statement && parseMap(statement);
  });
}

/** The labels that get tangents, by the definitions in libraries that were found as named. */
export function* chooseTangents(
  definitions: Definition[],
  labels: Set<string>,
): Sliced<Set<string>> {
  const exact = new Map<string, Definition>();
  const loose = new Map<string, Definition>();
  for (const definition of definitions) {
    const { label } = definition.name;
    if (entryOf(exact, label, () => definition) === definition) {
      loose.set(looseLabel(label), definition);
    }
    yield;
  }
  const chosen = new Set<string>();
  for (const label of labels) {
    const definition = label && (exact.get(label) ?? loose.get(looseLabel(label)));
    if (definition && namesNormalMap(definition)) chosen.add(label);
    yield;
  }
  return chosen;
}
