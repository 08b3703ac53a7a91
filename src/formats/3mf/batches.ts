// Sorts an object's triangles by how they are coloured.
import { entryOf } from '../../base/maps.js';
import { forEach, type Sliced } from '../../base/sliced.js';
import { GrowingArray } from '../growing-array.js';
import type { Reading } from '../reading.js';
import { finishOf } from './coats.js';
import { paintTriangle, type Canvas } from './painting.js';
import { NONE, type ModelObject, type ModelPart } from './resources.js';
import type { SlicerProject } from './slicer-project.js';

/** Triangles that share their materials. */
export interface Batch {
  /** Their property group, or `NONE`. */
  pid: number;
  /** See `finishOf`. With no group it is the painted filament, or 0 for the part's own. */
  finish: number;
  vertices: GrowingArray<Int32Array>;
  /** For each corner, its index in the group. */
  pindices: GrowingArray<Int32Array>;
}

export interface Batches {
  batches: Batch[];
  /** The mesh's own, then those that painting has added. */
  positions: Float32Array;
}

/** Of the triangles from `first` up to `end`. */
export function* batchesOf(
  part: ModelPart,
  object: ModelObject,
  [first, end]: [number, number],
  dialect: SlicerProject['dialect'],
  reading: Reading,
): Sliced<Batches> {
  const { positions, indices, properties, paint } = object.mesh!;
  const byKey = new Map<string, Batch>();
  let last: Batch | undefined;
  const batchOf = (pid: number, finish: number): Batch =>
    last?.pid === pid && last.finish === finish
      ? last
      : (last = entryOf(byKey, `${pid} ${finish}`, () => ({
          pid,
          finish,
          vertices: new GrowingArray(Int32Array, reading),
          pindices: new GrowingArray(Int32Array, reading),
        })));

  let pid = NONE;
  const pindices = [0, 0, 0];
  const add = (a: number, b: number, c: number, filament: number): void => {
    const isFlat = pindices[0] === pindices[1] && pindices[0] === pindices[2];
    const hasProperty = filament === 0 && pid !== NONE;
    const batch = hasProperty
      ? batchOf(pid, finishOf(part, pid, pindices[0], isFlat))
      : batchOf(NONE, filament);
    batch.vertices.push(a);
    batch.vertices.push(b);
    batch.vertices.push(c);
    if (hasProperty) batch.pindices.pushAll(pindices);
  };

  const added = new GrowingArray(Float32Array, reading);
  const coordinate = (at: number): number =>
    at < positions.length ? positions[at] : added.values[at - positions.length];
  const canvas: Canvas = {
    fill: add,
    midpoint(a, b) {
      for (let i = 0; i < 3; i++) added.push((coordinate(a * 3 + i) + coordinate(b * 3 + i)) / 2);
      return (positions.length + added.length) / 3 - 1;
    },
  };

  yield* forEach(end - first, (offset) => {
    const triangle = first + offset;
    const at = triangle * 4;
    const hasOwn = at < properties.length && properties[at] !== NONE;
    pid = hasOwn ? properties[at] : object.pid;
    for (let i = 0; i < 3; i++) pindices[i] = hasOwn ? properties[at + 1 + i] : object.pindex;
    const a = indices[triangle * 3];
    const b = indices[triangle * 3 + 1];
    const c = indices[triangle * 3 + 2];
    const text = triangle < paint.length && paint[triangle];
    if (text) paintTriangle([a, b, c], text, dialect, canvas);
    else add(a, b, c, 0);
  });

  const batches = [...byKey.values()];
  if (added.length === 0) return { batches, positions };
  reading.reserve(positions.byteLength);
  const all = new Float32Array(positions.length + added.length);
  all.set(positions);
  all.set(added.take(), positions.length);
  return { batches, positions: all };
}
