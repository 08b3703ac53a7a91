import { entryOf } from '../base/maps.js';
import { boundsOfPositions, type Bounds } from '../geometry/bounds.js';

type Positions = Float32Array | Float64Array;

/** How many numbers of `positions` make up one run. */
export const RUN_LENGTH = 3 * 256;

const known = new WeakMap<Positions, Bounds[]>();

/** A box around each run of vertices. Neighbours in a file mostly lie close, so the boxes are small. */
export function runBoundsOf(positions: Positions): Bounds[] {
  return entryOf(known, positions, () =>
    Array.from({ length: Math.ceil(positions.length / RUN_LENGTH) }, (_, run) =>
      boundsOfPositions(positions.subarray(run * RUN_LENGTH, (run + 1) * RUN_LENGTH)),
    ),
  );
}
