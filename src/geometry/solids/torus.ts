import { checkCounts, checkSizes, checkVertexCount, FULL_TURN } from '../checks.js';
import { direction, divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { attempt, refuse, type Result } from '../result.js';
import { DEFAULT_SEGMENTS, Lathe } from './lathe.js';

/** Lies in XZ. `radialSegments` go around the tube, `tubularSegments` along it. */
export function torus(
  radius = 0.35,
  tube = 0.15,
  radialSegments = 24,
  tubularSegments = DEFAULT_SEGMENTS,
  arc = FULL_TURN,
): Result<Mesh> {
  return attempt(() => {
    const counts = { radialSegments, tubularSegments };
    checkSizes({ radius, tube });
    if (tube >= radius) refuse('tube', tube, `must be less than the radius, ${radius}`);
    checkCounts(3, counts);
    checkVertexCount((radialSegments + 1) * (tubularSegments + 1), counts);
    const lathe = new Lathe(tubularSegments, Number.isFinite(arc) ? -arc / 2 : 0, arc);
    lathe.surface(
      divide(radialSegments, (v) => {
        // From the inside, over the top, so that the middle of the image is on the outside.
        const normal = direction(Math.PI - v * FULL_TURN);
        return { radius: radius + tube * normal[0], y: tube * normal[1], normal, v };
      }),
    );
    return lathe.finish();
  });
}
