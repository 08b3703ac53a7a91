import type { Mesh } from '../../../geometry/mesh.js';
import { LENGTH, parseQuantities } from '../../values/quantities.js';
import { parseVector } from '../../values/types.js';
import { SHAPE_TYPES, type GivenShape, type ShapeType, type Sizes } from './shapes.js';

/** A mesh that equal primitives share, which is what lets the renderer draw them as one. */
export interface SharedMesh {
  readonly key: string;
  readonly mesh: Mesh;
  /** The attributes that had to be left out, each with a sentence that says why. */
  readonly refused: Map<keyof Sizes, string>;
  users: number;
}

const cache = new Map<string, SharedMesh>();

function parsePoints(text: string, axes: number): number[][] | undefined {
  const numbers = parseQuantities(text, LENGTH);
  if (!numbers || numbers.length % axes !== 0) return undefined;
  return Array.from({ length: numbers.length / axes }, (_, point) =>
    numbers.slice(point * axes, (point + 1) * axes),
  );
}

function readSizes(
  given: GivenShape,
  { uses, axes }: ShapeType,
  refused: SharedMesh['refused'],
): Sizes {
  const sizes: Record<string, unknown> = {};
  for (const name of uses) {
    const value = given[name];
    if (typeof value !== 'string') {
      sizes[name] = value;
    } else if (name === 'size') {
      sizes.size = parseVector(value, LENGTH, axes, true);
      if (!sizes.size) refused.set(name, `Expected 1 or ${axes} lengths.`);
    } else {
      sizes.points = parsePoints(value, axes);
      if (!sizes.points) refused.set(name, `Expected ${axes} lengths for each point.`);
    }
  }
  return sizes;
}

/** Gives a refused attribute its default and keeps the others, until the shape can be built. */
function buildLeniently(type: ShapeType, sizes: Sizes, refused: SharedMesh['refused']): Mesh {
  const result = type.build(sizes);
  if (result.ok) return result.value;
  const { field, reason } = result.error;
  const suspects = type.uses.filter((name) => sizes[name] !== undefined);
  const culprit =
    suspects.find((name) => name === field) ??
    suspects.findLast((name) => {
      const retry = type.build({ ...sizes, [name]: undefined });
      return retry.ok || retry.error.field !== field;
    }) ??
    suspects[0];
  refused.set(culprit, `The shape's ${field} ${reason}.`);
  return buildLeniently(type, { ...sizes, [culprit]: undefined }, refused);
}

export function acquireMesh(given: GivenShape): SharedMesh {
  const typeName = !given.type || given.type === 'cube' ? 'box' : given.type;
  const type = SHAPE_TYPES[typeName];
  const refused: SharedMesh['refused'] = new Map();
  const sizes = readSizes(given, type, refused);
  const key = JSON.stringify([typeName, sizes, [...refused.keys()]]);
  const shared = cache.get(key) ?? {
    key,
    mesh: buildLeniently(type, sizes, refused),
    refused,
    users: 0,
  };
  cache.set(key, shared);
  shared.users++;
  return shared;
}

export function releaseMesh(shared: SharedMesh | undefined): void {
  if (shared && --shared.users === 0) cache.delete(shared.key);
}
