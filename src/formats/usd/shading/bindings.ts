// Which Material a prim is bound to.
import { isWithin, splitProperty } from '../paths.js';
import type { Prim } from '../stage.js';

/** The order in which a viewer asks. */
const PURPOSES = [':preview', '', ':full'];
const COLLECTION = 'material:binding:collection';

/** The closest rule decides. `path` names a collection, such as /Car.collection:wheels. */
function collectionHas(path: string, prim: Prim, seen = new Set<string>()): boolean {
  const owner = prim.find(path);
  if (!owner || seen.has(path)) return false;
  seen.add(path);
  const name = splitProperty(path)[1];
  const expands = owner.text(`${name}:expansionRule`) !== 'explicitOnly';
  const closest = (paths: string[]): number =>
    paths
      .filter((rule) => (expands ? isWithin(prim.path, rule) : rule === prim.path))
      .reduce((most, rule) => Math.max(most, rule.length), 0);
  const includes = owner.paths(`${name}:includes`);
  const included = closest(owner.value(`${name}:includeRoot`) ? ['/', ...includes] : includes);
  const excluded = closest(owner.paths(`${name}:excludes`));
  if (included + excluded > 0) return included > excluded;
  return includes.some((rule) => rule.includes('.collection:') && collectionHas(rule, prim, seen));
}

interface Binding {
  purpose: string;
  material: Prim;
  collection?: string;
  overridesDescendants: boolean;
}

/** Those through collections come first, as they are the stronger. */
function bindingsOn(prim: Prim): Binding[] {
  const bindings: Binding[] = [];
  for (const name of prim.namesOf('properties')) {
    if (!name.startsWith('material:binding')) continue;
    const paths = prim.paths(name);
    const isCollection = name.startsWith(COLLECTION);
    const material = paths.length > Number(isCollection) && prim.find(paths[Number(isCollection)]);
    if (!material) continue;
    bindings.push({
      purpose: isCollection
        ? name.slice(COLLECTION.length, name.lastIndexOf(':'))
        : name.slice('material:binding'.length),
      material,
      collection: isCollection ? paths[0] : undefined,
      overridesDescendants: prim.metadata('bindMaterialAs', name) === 'strongerThanDescendants',
    });
  }
  return bindings.sort((a, b) => Number(!a.collection) - Number(!b.collection));
}

export class Bindings {
  readonly #known = new Map<Prim, Binding[]>();

  materialOf(prim: Prim): Prim | undefined {
    for (const purpose of PURPOSES) {
      let material: Prim | undefined;
      for (let owner: Prim | undefined = prim; owner; owner = owner.parent) {
        if (!this.#known.has(owner)) this.#known.set(owner, bindingsOn(owner));
        const binding = this.#known
          .get(owner)!
          .find(
            (it) =>
              it.purpose === purpose && (!it.collection || collectionHas(it.collection, prim)),
          );
        if (binding && (!material || binding.overridesDescendants)) material = binding.material;
      }
      if (material) return material;
    }
    return undefined;
  }
}
