import { identityMatrix, type Matrix, type Vec3 } from '../../base/vectors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { StorageTable } from '../../gpu/storage-table.js';
import { copyMatrixOf } from '../../scene/pose.js';
import { type Instance, slotCountOf } from './draw.js';

/** As `Instance` in shaders/gpu-scene/tables.wgsl. */
const SLOT_LENGTH = 16;
const FLAGS_FIELD = 13;
const HIDDEN = 1;
const MOVING = 2;
export const OUTLINED = 4;
const UNFRAMED = 8;
export const GHOSTED = 16;
/** It gets no silhouettes. */
export const PLAIN = 32;

const IDENTITY = new Float64Array(identityMatrix());

/** The transform, material and flags of every instance. Slot 0 is always hidden. */
export class InstanceTable {
  readonly current: StorageTable;
  /** For slots that are flagged as moving: what they held in the last frame. */
  readonly previous: StorageTable;

  constructor(gpu: Gpu) {
    this.current = new StorageTable(gpu, 'instances');
    this.previous = new StorageTable(gpu, 'previous instances');
    this.allocate(1);
    this.current.uints[FLAGS_FIELD] = HIDDEN;
    this.current.touch(0, SLOT_LENGTH);
  }

  /** Returns the first of `count` slots. Call `fit` before writing them. */
  allocate(count: number): number {
    return this.current.allocate(count * SLOT_LENGTH) / SLOT_LENGTH;
  }

  free(instance: Instance): void {
    this.current.free(instance.slot * SLOT_LENGTH, slotCountOf(instance) * SLOT_LENGTH);
  }

  /** Makes the size fit the slots that are in use. `previous` grows only once something moves. */
  fit(): void {
    const { current, previous } = this;
    current.fit();
    if (previous.bytes > current.bytes) previous.reserve(current.uints.length);
  }

  /** Call before an instance's first move in a frame. */
  keepPrevious(instance: Instance): void {
    const { current, previous } = this;
    if (previous.bytes !== current.bytes) previous.reserve(current.uints.length);
    const start = instance.slot * SLOT_LENGTH;
    const end = start + slotCountOf(instance) * SLOT_LENGTH;
    const [from, to] = [current.uints, previous.uints];
    for (let at = start; at < end; at++) to[at] = from[at];
    previous.touch(start, end - start);
  }

  write(instance: Instance, origin: Vec3, moving: boolean): void {
    const { node, pivot, skin, copies, slot } = instance;
    const { floats, uints } = this.current;
    const count = slotCountOf(instance);
    const flags =
      (node.worldVisible ? 0 : HIDDEN) |
      (moving ? MOVING : 0) |
      (node.worldOutlined ? OUTLINED : 0) |
      (node.worldGhosted ? GHOSTED : 0) |
      (node.silhouetted ? 0 : PLAIN) |
      (node.worldFramed ? 0 : UNFRAMED);
    // The joints of a skin take it all the way to its place.
    const numbers = skin ? IDENTITY : node.numbers;
    const from = skin || copies ? 0 : node.offset;
    for (let copy = 0; copy < count; copy++) {
      const at = (slot + copy) * SLOT_LENGTH;
      const matrix = copies ? copyMatrixOf(node, copies[copy]) : numbers;
      for (let row = 0; row < 3; row++) {
        let translation = skin ? 0 : matrix[from + 12 + row] - origin[row];
        for (let column = 0; column < 3; column++) {
          const entry = matrix[from + column * 4 + row];
          floats[at + row * 4 + column] = entry;
          if (pivot) translation += entry * pivot[column];
        }
        floats[at + row * 4 + 3] = translation;
      }
      uints[at + 12] = instance.material.offset / 4;
      uints[at + FLAGS_FIELD] = flags;
      uints[at + 14] = instance.joints;
      uints[at + 15] = instance.morphs;
    }
    this.current.touch(slot * SLOT_LENGTH, count * SLOT_LENGTH);
    instance.version = node.version;
    instance.revision++;
  }

  /** A slot's transform, column by column. It takes the mesh, less its pivot, to the scene's origin. */
  matrixOf(slot: number, out: Matrix): Matrix {
    const { floats } = this.current;
    for (let i = 0; i < 12; i++) out[(i & 3) * 4 + (i >> 2)] = floats[slot * SLOT_LENGTH + i];
    return out;
  }

  markAtRest(instance: Instance): void {
    const start = instance.slot * SLOT_LENGTH;
    const length = slotCountOf(instance) * SLOT_LENGTH;
    for (let at = start; at < start + length; at += SLOT_LENGTH) {
      this.current.uints[at + FLAGS_FIELD] &= ~MOVING;
    }
    this.current.touch(start, length);
  }
}
