import {
  checkCounts,
  checkSizes,
  checkSizesOrZero,
  checkVertexCount,
  FULL_TURN,
} from '../checks.js';
import { divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { attempt, refuse, type Result } from '../result.js';
import { BACK, DEFAULT_SEGMENTS, Lathe } from './lathe.js';

/** Stands along Y. Either radius may be 0, which makes a point. */
export function cylinder(
  radiusTop = 0.5,
  radiusBottom = radiusTop,
  height = 1,
  radialSegments = DEFAULT_SEGMENTS,
  heightSegments = 1,
  openEnded = false,
  startAngle = BACK,
  arc = FULL_TURN,
): Result<Mesh> {
  return attempt(() => {
    checkSizesOrZero({ radiusTop, radiusBottom });
    if (!radiusTop && !radiusBottom) {
      refuse('radiusBottom', radiusBottom, 'must be greater than 0 when radiusTop is 0');
    }
    checkSizes({ height });
    checkCounts(3, { radialSegments });
    checkCounts(1, { heightSegments });
    checkVertexCount((radialSegments + 1) * (heightSegments + 3), {
      radialSegments,
      heightSegments,
    });
    const lathe = new Lathe(radialSegments, startAngle, arc);
    lathe.surface(
      divide(heightSegments, (v) => ({
        radius: radiusTop * (1 - v) + radiusBottom * v,
        y: height * (0.5 - v),
        normal: [height, radiusBottom - radiusTop],
        v,
      })),
    );
    if (!openEnded) {
      lathe.disc(radiusTop, height / 2, 1);
      lathe.disc(radiusBottom, -height / 2, -1);
    }
    return lathe.finish();
  });
}
