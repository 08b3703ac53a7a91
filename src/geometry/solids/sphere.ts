import { checkCounts, checkRange, checkSizes, checkVertexCount, FULL_TURN } from '../checks.js';
import { divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { attempt, refuse, type Result } from '../result.js';
import { BACK, DEFAULT_SEGMENTS, Lathe, sphereParallel } from './lathe.js';

/** `polarStart` and `polarArc` are measured down from the top. A part of a sphere is left open. */
export function sphere(
  radius = 0.5,
  widthSegments = DEFAULT_SEGMENTS,
  heightSegments = Math.max(2, Math.ceil(widthSegments / 2)),
  startAngle = BACK,
  arc = FULL_TURN,
  polarStart = 0,
  polarArc = Math.PI - polarStart,
): Result<Mesh> {
  return attempt(() => {
    checkSizes({ radius });
    checkCounts(3, { widthSegments });
    checkCounts(2, { heightSegments });
    checkVertexCount((widthSegments + 1) * (heightSegments + 1), { widthSegments, heightSegments });
    checkRange(0, Math.PI, { polarStart });
    checkSizes({ polarArc });
    if (polarStart + polarArc > Math.PI + 1e-13) {
      refuse('polarArc', polarArc, 'must end at the bottom of the sphere or before it');
    }
    const lathe = new Lathe(widthSegments, startAngle, arc);
    lathe.surface(
      divide(heightSegments, (v) => sphereParallel(radius, 0, polarStart + v * polarArc, v)),
    );
    return lathe.finish();
  });
}
