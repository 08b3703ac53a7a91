import { checkCounts, checkSizes, checkSizesOrZero, checkVertexCount } from '../checks.js';
import { divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { attempt, type Result } from '../result.js';
import { DEFAULT_SEGMENTS, Lathe, sphereParallel, type Parallel } from './lathe.js';

/** Stands along Y. `length` is that of the straight part, and may be 0. */
export function capsule(
  radius = 0.25,
  length = 0.5,
  capSegments = 12,
  radialSegments = DEFAULT_SEGMENTS,
  heightSegments = 1,
): Result<Mesh> {
  return attempt(() => {
    checkSizes({ radius });
    checkSizesOrZero({ length });
    checkCounts(1, { capSegments, heightSegments });
    checkCounts(3, { radialSegments });
    checkVertexCount((radialSegments + 1) * (2 * capSegments + heightSegments + 1), {
      capSegments,
      radialSegments,
      heightSegments,
    });
    // v follows the distance along the surface.
    const parallel = (halfTurns: number, drop: number): Parallel => {
      const v = (halfTurns * Math.PI * radius + drop) / (Math.PI * radius + length);
      return sphereParallel(radius, length / 2 - drop, halfTurns * Math.PI, v);
    };
    const straight =
      length > 0 ? divide(heightSegments, (share) => parallel(0.5, share * length)) : [];
    const lathe = new Lathe(radialSegments);
    lathe.surface([
      ...divide(capSegments, (share) => parallel(share / 2, 0)),
      ...straight.slice(1),
      ...divide(capSegments, (share) => parallel((1 + share) / 2, length)).slice(1),
    ]);
    return lathe.finish();
  });
}
