import { checkSizes } from '../checks.js';
import type { Mesh } from '../mesh.js';
import { attempt, unwrap, type Result } from '../result.js';
import { cylinder } from './cylinder.js';

/** Points along +Y. */
export function cone(
  radius = 0.5,
  height = 1,
  radialSegments?: number,
  heightSegments?: number,
  openEnded?: boolean,
  startAngle?: number,
  arc?: number,
): Result<Mesh> {
  return attempt(() => {
    checkSizes({ radius });
    return unwrap(
      cylinder(0, radius, height, radialSegments, heightSegments, openEnded, startAngle, arc),
    );
  });
}
