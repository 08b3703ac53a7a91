import { identityMatrix, type Vec3 } from '../../base/vectors.js';
import { type Bounds, clearBounds, includeTransformed } from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { StorageTable } from '../../gpu/storage-table.js';
import { copyMatrixOf } from '../../scene/pose.js';
import { objectCountOf, type Placement } from './draw.js';

/** As `Object` in shaders/raster/vertex.wgsl. */
const OBJECT_LENGTH = 16;
const FLAGS_FIELD = 13;
const HIDDEN = 1;
const MOVING = 2;
const OUTLINED = 4;
const UNFRAMED = 8;

const IDENTITY = new Float64Array(identityMatrix());

/** Sets the bounds of a placement without a skin, from those of its mesh. */
export function measure({ node, instances, bounds }: Placement, local: Bounds): void {
  clearBounds(bounds);
  if (!node.worldVisible) return;
  if (!instances) return includeTransformed(bounds, local, node.numbers, node.offset);
  for (let i = 0; i < instances.length; i++) {
    includeTransformed(bounds, local, copyMatrixOf(node, instances[i]));
  }
}

/** The transform, material and flags of every object, in one buffer. */
export class Objects {
  readonly table: StorageTable;

  constructor(gpu: Gpu) {
    this.table = new StorageTable(gpu, 'objects');
  }

  /** Numbers the objects in the order given. */
  allocate(placements: Placement[]): void {
    let count = 0;
    for (const placement of placements) {
      placement.firstObject = count;
      count += objectCountOf(placement);
    }
    this.table.reserve(count * OBJECT_LENGTH);
  }

  write(placement: Placement, origin: Vec3, moving: boolean): void {
    const { node, pivot, skin, instances } = placement;
    const { floats, uints } = this.table;
    const count = objectCountOf(placement);
    const flags =
      (node.worldVisible ? 0 : HIDDEN) |
      (moving ? MOVING : 0) |
      (node.worldOutlined ? OUTLINED : 0) |
      (node.worldFramed ? 0 : UNFRAMED);
    // The joints of a skin take it all the way to its place.
    const numbers = skin ? IDENTITY : node.numbers;
    const from = skin || instances ? 0 : node.offset;
    for (let copy = 0; copy < count; copy++) {
      const at = (placement.firstObject + copy) * OBJECT_LENGTH;
      const matrix = instances ? copyMatrixOf(node, instances[copy]) : numbers;
      for (let row = 0; row < 3; row++) {
        let translation = skin ? 0 : matrix[from + 12 + row] - origin[row];
        for (let column = 0; column < 3; column++) {
          const entry = matrix[from + column * 4 + row];
          floats[at + row * 4 + column] = entry;
          if (pivot) translation += entry * pivot[column];
        }
        floats[at + row * 4 + 3] = translation;
      }
      uints[at + 12] = placement.material.offset / 4;
      uints[at + FLAGS_FIELD] = flags;
      uints[at + 14] = placement.joints;
      uints[at + 15] = placement.morphs;
    }
    this.table.touch(placement.firstObject * OBJECT_LENGTH, count * OBJECT_LENGTH);
  }

  markAtRest(placement: Placement): void {
    const start = placement.firstObject * OBJECT_LENGTH;
    const length = objectCountOf(placement) * OBJECT_LENGTH;
    for (let at = start; at < start + length; at += OBJECT_LENGTH) {
      this.table.uints[at + FLAGS_FIELD] &= ~MOVING;
    }
    this.table.touch(start, length);
  }
}
