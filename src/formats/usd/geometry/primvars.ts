import { asNumbers, asText, tupleSizeOf, type Numbers } from '../layer.js';
import type { Prim } from '../stage.js';

export type Interpolation = 'constant' | 'uniform' | 'vertex' | 'faceVarying';

/** Values on a surface, `size` numbers for each element. */
export interface Primvar {
  values: Numbers;
  size: number;
  indices?: Numbers;
  interpolation: Interpolation;
}

/** How many elements each interpolation needs. */
export type ElementCounts = Record<Interpolation, number>;

function interpolationOf(prim: Prim, name: string): Interpolation {
  const written = asText(prim.metadata('interpolation', name));
  if (written === 'uniform' || written === 'faceVarying') return written;
  const isVertex =
    written === 'vertex' || written === 'varying' || (!written && name === 'normals');
  return isVertex ? 'vertex' : 'constant';
}

/** `name` is the attribute's. A prim inherits its ancestors' constant primvars. */
export function findPrimvar(prim: Prim, name: string, size?: number): Primvar | undefined {
  for (let owner: Prim | undefined = prim; owner; owner = owner.parent) {
    const value = owner.value(name);
    const values = typeof value === 'number' ? [value] : asNumbers(value);
    if (!values?.length) continue;
    const interpolation = interpolationOf(owner, name);
    if (owner !== prim && interpolation !== 'constant') return undefined;
    size ??= tupleSizeOf(asText(owner.metadata('typeName', name)) ?? '') || 1;
    const indices = asNumbers(owner.value(`${name}:indices`));
    return { values, size, interpolation, indices: indices?.length ? indices : undefined };
  }
  return undefined;
}

export function allBelow(indices: Numbers, count: number): boolean {
  for (let i = 0, { length } = indices; i < length; i++) {
    const index = indices[i];
    if (!(index < count) || index !== index >>> 0) return false;
  }
  return true;
}

export function allFinite(values: Numbers): boolean {
  for (let i = 0, { length } = values; i < length; i++) {
    const value = values[i];
    if (!(value < 3e38 && value > -3e38)) return false;
  }
  return true;
}

/** The primvar if it fits the surface, with another interpolation if only that does. */
export function fitted(
  primvar: Primvar | undefined,
  counts: ElementCounts,
  prim: Prim,
): Primvar | undefined {
  if (!primvar) return undefined;
  const { values, size, indices } = primvar;
  const stored = Math.floor(values.length / size);
  const count = indices?.length ?? stored;
  if (allFinite(values) && (!indices || allBelow(indices, stored))) {
    if (count === counts[primvar.interpolation]) return primvar;
    const interpolation = (['vertex', 'faceVarying', 'uniform', 'constant'] as const).find(
      (other) => counts[other] === count,
    );
    if (interpolation) {
      prim.warn("a primvar's interpolation does not match its length", 'repaired');
      return { ...primvar, interpolation };
    }
    if (count > counts[primvar.interpolation]) return primvar;
  }
  prim.warn('a primvar is too short, is not finite, or has an index out of range');
  return undefined;
}

/** The value of a primvar that is the same all over. */
export function constantOf(primvar?: Primvar): number[] | undefined {
  if (!primvar) return undefined;
  const { values, size, indices, interpolation } = primvar;
  if (interpolation !== 'constant' && values.length > size) return undefined;
  const start = (indices?.[0] ?? 0) * size;
  return Array.from(values.slice(start, start + size));
}

/** The primvar of that name, or else the one that most likely holds the prim's UVs. */
export function findUvs(prim: Prim, name: string): Primvar | undefined {
  const named = (key: string): Primvar | undefined => {
    const primvar = findPrimvar(prim, key);
    return primvar && primvar.size >= 2 ? primvar : undefined;
  };
  const found = (name ? named(`primvars:${name}`) : undefined) ?? named('primvars:st');
  if (found) return found;
  for (const key of prim.namesOf('properties')) {
    if (!key.startsWith('primvars:')) continue;
    if (/^(texCoord|float2)/.test(asText(prim.metadata('typeName', key)) ?? '')) return named(key);
  }
  return undefined;
}
