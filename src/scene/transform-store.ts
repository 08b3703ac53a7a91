import { doubles, type Quat, type Vec3 } from '../base/vectors.js';

// Posing a crowd is bound by memory, not by arithmetic. So the numbers that it runs through lie side
// by side, in the order in which their nodes were made, rather than in small arrays all over the heap.

/** A record is a world matrix, followed by the local transform and the node's `version`. */
export const POSITION = 16;
export const ROTATION = 19;
export const SCALE = 23;
export const VERSION = 26;
const RECORD_LENGTH = 27;
/** A page lives as long as any of its nodes, so pages are small. */
const PAGE_LENGTH = 64 * RECORD_LENGTH;

interface Stored {
  readonly numbers: Float64Array;
  readonly offset: number;
}

export interface LocalTransform {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

let page = new Float64Array(PAGE_LENGTH);
let used = 0;

/** Rises with each `readLocal`. */
export let localCopyCount = 0;

/** A new record, whose world matrix and local transform are the identity. */
export function allocateRecord(): Stored {
  if (used === PAGE_LENGTH) {
    page = new Float64Array(PAGE_LENGTH);
    used = 0;
  }
  const offset = used;
  used += RECORD_LENGTH;
  for (let i = 0; i < 16; i += 5) page[offset + i] = 1;
  // The rotation's w, and the scale.
  for (let i = ROTATION + 3; i < VERSION; i++) page[offset + i] = 1;
  return { numbers: page, offset };
}

/** A copy of a record's local transform. */
export function readLocal({ numbers, offset }: Stored): LocalTransform {
  const read = (start: number, end: number): number[] =>
    doubles([...numbers.subarray(offset + start, offset + end)]);
  localCopyCount++;
  return {
    position: read(POSITION, ROTATION) as Vec3,
    rotation: read(ROTATION, SCALE) as Quat,
    scale: read(SCALE, VERSION) as Vec3,
  };
}

export function writeLocal({ numbers, offset }: Stored, local: LocalTransform): void {
  for (let i = 0; i < 3; i++) numbers[offset + POSITION + i] = local.position[i];
  for (let i = 0; i < 4; i++) numbers[offset + ROTATION + i] = local.rotation[i];
  for (let i = 0; i < 3; i++) numbers[offset + SCALE + i] = local.scale[i];
}

/** Sets the world matrix at `at` to outer × translation × rotation × scale. */
export function compose(own: Float64Array, at: number, outer: Float64Array, from: number): void {
  // No offset is this large. Knowing so, the engine leaves out a test for overflow at each index.
  at &= 0xffff;
  from &= 0xffff;
  const x = own[at + ROTATION];
  const y = own[at + ROTATION + 1];
  const z = own[at + ROTATION + 2];
  const w = own[at + ROTATION + 3];
  const scaleX = own[at + SCALE];
  const scaleY = own[at + SCALE + 1];
  const scaleZ = own[at + SCALE + 2];
  const moveX = own[at + POSITION];
  const moveY = own[at + POSITION + 1];
  const moveZ = own[at + POSITION + 2];
  const xx = (1 - 2 * (y * y + z * z)) * scaleX;
  const xy = 2 * (x * y + w * z) * scaleX;
  const xz = 2 * (x * z - w * y) * scaleX;
  const yx = 2 * (x * y - w * z) * scaleY;
  const yy = (1 - 2 * (x * x + z * z)) * scaleY;
  const yz = 2 * (y * z + w * x) * scaleY;
  const zx = 2 * (x * z + w * y) * scaleZ;
  const zy = 2 * (y * z - w * x) * scaleZ;
  const zz = (1 - 2 * (x * x + y * y)) * scaleZ;
  for (let row = 0; row < 3; row++) {
    const a = outer[from + row];
    const b = outer[from + 4 + row];
    const c = outer[from + 8 + row];
    own[at + row] = a * xx + b * xy + c * xz;
    own[at + 4 + row] = a * yx + b * yy + c * yz;
    own[at + 8 + row] = a * zx + b * zy + c * zz;
    own[at + 12 + row] = a * moveX + b * moveY + c * moveZ + outer[from + 12 + row];
  }
}
