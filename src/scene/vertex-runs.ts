import { entryOf } from '../base/maps.js';
import {
  boundsOfPositions,
  clearBounds,
  emptyBounds,
  includeTransformed,
  type Bounds,
} from '../geometry/bounds.js';
import { maximize, writeBox, type Positions, type Scan } from './extent.js';

/** How many numbers of `positions` make up one run. */
const RUN_LENGTH = 3 * 256;

const known = new WeakMap<Positions, Bounds[]>();

/** A box around each run of vertices. Neighbours in a file mostly lie close, so the boxes are small. */
function runBoundsOf(positions: Positions): Bounds[] {
  return entryOf(known, positions, () =>
    Array.from({ length: Math.ceil(positions.length / RUN_LENGTH) }, (_, run) =>
      boundsOfPositions(positions.subarray(run * RUN_LENGTH, (run + 1) * RUN_LENGTH)),
    ),
  );
}

/** Has `scan` read only the runs of a large mesh whose boxes could change the answer. */
export function scanByRuns(scan: Scan, limitOf: (boxes: Float64Array, at: number) => number): Scan {
  const box = emptyBounds();
  const numbers = new Float64Array(6);
  return (positions, matrix, best, copy) => {
    if (positions.length < 8 * RUN_LENGTH) return scan(positions, matrix, best, copy);
    const runs = runBoundsOf(positions);
    const limits = new Float64Array(runs.length).map((_, run) => {
      includeTransformed(clearBounds(box), runs[run], matrix);
      writeBox(numbers, 0, box);
      return limitOf(numbers, 0);
    });
    const scanRun = (run: number, most: number): number =>
      scan(positions.subarray(run * RUN_LENGTH, (run + 1) * RUN_LENGTH), matrix, most, copy);
    return maximize(limits, scanRun, best);
  };
}
