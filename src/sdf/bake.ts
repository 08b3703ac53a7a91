import { vec3 } from 'gl-matrix';
import { TaosError } from '../base/errors.js';
import { unlessAborted } from '../base/signals.js';
import type { Vec3 } from '../base/vectors.js';
import { sizeOf, type Bounds } from '../geometry/bounds.js';
import { NODE_MAX } from '../geometry/bvh/bvh.js';
import { sharedDevice } from '../gpu/shared-device.js';
import type { SceneNode } from '../scene/node.js';
import { sceneBvhOf } from '../scene/scene-bvh.js';
import type { Snapshot } from '../scene/snapshot.js';
import { bakePipelineOf, fillGrid } from './fill-grid.js';
import { gridAround, MAX_RESOLUTION, type FilledGrid, type GridOptions } from './grid.js';

export interface BakeOptions extends Partial<GridOptions> {
  /** Leaves out the nodes that framing does. */
  framedOnly?: boolean;
  /** The default is the page's shared device. */
  device?: GPUDevice;
  /** Cancels the bake, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Gets shares that rise from 0 to 1. */
  onProgress?: (share: number) => void;
}

export interface BakedField {
  device: GPUDevice;
  texture: GPUTexture;
  grid: FilledGrid;
}

/** The share of the progress that the BVH stands for. */
const BVH_SHARE = 0.2;

function gridOptionsOf({ resolution = 64, padding = 0.1, offset = 0 }: BakeOptions): GridOptions {
  const check = (holds: boolean, name: string, value: unknown, expected: string): void => {
    if (!holds) throw new RangeError(`An SDF's ${name} must be ${expected}, but is ${value}.`);
  };
  check(
    Number.isInteger(resolution) && resolution >= 2 && resolution <= MAX_RESOLUTION,
    'resolution',
    resolution,
    `a whole number from 2 to ${MAX_RESOLUTION}`,
  );
  check(Number.isFinite(padding) && padding >= 0, 'padding', padding, 'a number from 0 up');
  check(Number.isFinite(offset), 'offset', offset, 'a finite number');
  return { resolution, padding, offset };
}

export async function bakeField(
  root: SceneNode,
  snapshot: Snapshot,
  options: BakeOptions,
): Promise<BakedField> {
  const { signal, onProgress } = options;
  const gridOptions = gridOptionsOf(options);
  onProgress?.(0);
  signal?.throwIfAborted();

  const deviceReady = Promise.resolve(options.device ?? sharedDevice());
  // Only the wait is aborted, as others may share the work.
  const [bvh, device] = await unlessAborted(
    Promise.all([sceneBvhOf(root, snapshot), deviceReady, deviceReady.then(bakePipelineOf)]),
    signal,
  );
  const cornerAt = (at: number): Vec3 => [...bvh.bounds.subarray(at, at + 3)] as Vec3;
  const content: Bounds = { min: cornerAt(0), max: cornerAt(NODE_MAX) };
  if (!(Math.max(...sizeOf(content)) > 0)) {
    throw new TaosError('invalid-model', 'There are no visible triangles to bake an SDF from.');
  }

  const grid = gridAround(content, gridOptions);
  const { texture, values } = await fillGrid(device, bvh, grid, signal, (share) =>
    onProgress?.(1 - (1 - BVH_SHARE) * (1 - share)),
  );
  const corner = vec3.add([0, 0, 0], grid.corner, bvh.origin) as Vec3;
  return { device, texture, grid: { ...grid, corner, values } };
}
