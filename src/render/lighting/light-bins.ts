import type { Gpu } from '../../gpu/gpu.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { Frame } from '../frame.js';
import { LIGHT_LENGTH } from '../gpu-scene/light-packer.js';
import type { LightBinTable } from '../resources.js';

// Clusters without a three-dimensional grid (after Drobot, "Improved Culling for Tiled and
// Clustered Rendering"). Each column, row and depth slice of the view has one bit for each ranged
// light; a cluster's lights are those in all three. No list can overflow, so every light counts.

/** As in shaders/lighting/punctual.wgsl. */
const BINS_PER_AXIS = 32;

function binOf(fraction: number): number {
  return Math.floor(Math.min(Math.max(fraction * BINS_PER_AXIS, 0), BINS_PER_AXIS - 1));
}

export class LightBins implements LightBinTable {
  words = 0;
  start = 0;
  depth = 1;
  readonly #table: StorageTable;
  /** For each light: x and y in view space, distance along the view, and range. */
  #spheres = new Float64Array(0);

  constructor(gpu: Gpu) {
    this.#table = new StorageTable(gpu, 'light bins');
  }

  get buffer(): GPUBuffer {
    return this.#table.buffer;
  }

  fill({ gpuScene: { lights }, view, camera }: Frame): void {
    const bins = this.#table;
    const count = lights.nodes.length - lights.globalCount;
    if (this.#spheres.length < count * 4) this.#spheres = new Float64Array(count * 4);
    const spheres = this.#spheres;
    const { floats } = lights.table;
    const { viewMatrix: m, projection } = view;
    const { near, type } = camera.lens;

    let start = Infinity;
    let end = -Infinity;
    for (let i = 0; i < count; i++) {
      const at = (lights.globalCount + i) * LIGHT_LENGTH;
      for (let row = 0; row < 3; row++) {
        const value =
          m[row] * floats[at] +
          m[4 + row] * floats[at + 1] +
          m[8 + row] * floats[at + 2] +
          m[12 + row];
        spheres[i * 4 + row] = row === 2 ? -value : value;
      }
      const range = (spheres[i * 4 + 3] = 1 / Math.sqrt(floats[at + 3]));
      start = Math.min(start, spheres[i * 4 + 2] - range);
      end = Math.max(end, spheres[i * 4 + 2] + range);
    }
    this.start = start = count > 0 ? Math.max(start, near) : 0;
    const depth = (this.depth = Math.max(end - start, 1e-9));
    const words = (this.words = Math.ceil(count / 32));
    const length = 3 * BINS_PER_AXIS * words;
    bins.reserve(length);
    const masks = bins.uints.fill(0);

    for (let i = 0; i < count; i++) {
      const range = spheres[i * 4 + 3];
      const nearest = Math.max(spheres[i * 4 + 2] - range, start);
      const farthest = spheres[i * 4 + 2] + range;
      if (farthest < nearest) continue;
      for (let axis = 0; axis < 3; axis++) {
        let low = Math.sqrt((nearest - start) / depth);
        let high = Math.sqrt((farthest - start) / depth);
        if (axis < 2) {
          low = spheres[i * 4 + axis] - range;
          high = spheres[i * 4 + axis] + range;
          if (type === 'perspective') {
            low /= low < 0 ? nearest : farthest;
            high /= high > 0 ? nearest : farthest;
          }
          const shift = projection[12 + axis] - projection[8 + axis];
          const from = (low * projection[axis * 5] + shift + 1) / 2;
          const to = (high * projection[axis * 5] + shift + 1) / 2;
          // Rows count down from the top.
          low = axis === 0 ? from : 1 - to;
          high = axis === 0 ? to : 1 - from;
        }
        for (let bin = binOf(low), last = binOf(high); bin <= last; bin++) {
          masks[(axis * BINS_PER_AXIS + bin) * words + (i >> 5)] |= 1 << (i & 31);
        }
      }
    }
    bins.touch(0, length);
    bins.upload();
  }
}
