import type { Reading } from '../reading.js';
import type { Structure } from './structure.js';
import { FINENESS, tessellationOf, type Occt, type OcctNode } from './tessellate.js';

/** By the unit flag of IGES 5.3, from 1. With 3 the unit is given by name, and taken for mm. */
const MILLIMETERS_BY_FLAG = [25.4, 1, 1, 304.8, 1609344, 1000, 1e6, 0.0254, 0.001, 10, 2.54e-5];
const UNIT_FLAG_PARAMETER = 13;
const GLOBAL_BYTES = 2 ** 16;

function unitOf(bytes: Uint8Array): number {
  const text = new TextDecoder('latin1').decode(bytes.subarray(0, GLOBAL_BYTES));
  const global = [...text.matchAll(/^(.{72})G/gm)].map(([, line]) => line).join('');
  // A parameter is a string such as 2HMM, or else runs up to the next delimiter.
  const parameter = /\s*(\d+)H|[\w\s.+-]*/y;
  for (let index = 0; index < UNIT_FLAG_PARAMETER; index++) {
    const length = Number(parameter.exec(global)?.[1] ?? 0);
    parameter.lastIndex += length + 1;
  }
  return MILLIMETERS_BY_FLAG[(parseInt(global.slice(parameter.lastIndex)) || 1) - 1] ?? 1;
}

/** Open CASCADE names what has no name after its kind. */
const ownName = (name: string): string => name.replace(/^(COMPOUND|SOLID|SHELL|FACE)$/, '');

export function readIges(occt: Occt, bytes: Uint8Array, reading: Reading): Structure {
  const { root, meshes = [] } = occt.ReadFile('iges', bytes, FINENESS);
  if (!root) throw reading.error('invalid-model', 'it is an IGES file that is damaged or empty');
  const definitions: Structure['definitions'] = [];
  const define = ({ name, meshes: bodies, children }: OcctNode): number => {
    const uses = children.map((child) => ({ definition: define(child) }));
    return definitions.push({ name: ownName(name), bodies, uses }) - 1;
  };
  return {
    definitions,
    roots: root.children.map(define),
    bodies: meshes.map((mesh) => ({ name: ownName(mesh.name), shape: tessellationOf([mesh]) })),
    millimetersPerUnit: unitOf(bytes),
  };
}
