import type { Vec2 } from '../../base/vectors.js';
import { checkCounts, checkVertexCount, FULL_TURN, readPoints } from '../checks.js';
import { divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { coincide, hasCrossing, signedArea, withoutRepeats, type Points2 } from '../outline.js';
import { CREASE_ANGLE, smoothRuns, type ProfilePoint } from '../profile.js';
import { attempt, refuse, type Result } from '../result.js';
import { BACK, DEFAULT_SEGMENTS, Lathe, type Parallel } from './lathe.js';

const vase = (): Points2 =>
  divide(24, (share) => [0.27 + 0.13 * Math.sin(5.8 * share - 0.3), share - 0.5]);

/**
 * Turns a profile of (radius, height) points about Y. The profile may run either way. Lids close
 * its ends to the axis; one that ends where it began makes a ring.
 */
export function revolution(
  points: Points2 = vase(),
  segments = DEFAULT_SEGMENTS,
  startAngle = BACK,
  arc = FULL_TURN,
): Result<Mesh> {
  return attempt(() => {
    const { profile, closed } = readProfile(points);
    checkCounts(3, { segments });
    checkVertexCount((segments + 1) * profile.length * 2, { segments });
    const lathe = new Lathe(segments, startAngle, arc);
    for (const run of smoothRuns(profile, closed)) {
      // A stretch along the axis has no surface.
      let stretch: Parallel[] = [];
      for (const parallel of run.map(toParallel).reverse()) {
        if (parallel.radius === 0 && stretch.at(-1)?.radius === 0) {
          if (stretch.length > 1) lathe.surface(stretch);
          stretch = [];
        }
        stretch.push(parallel);
      }
      if (stretch.length > 1) lathe.surface(stretch);
    }
    if (!closed) {
      lathe.disc(...profile[0], -1);
      lathe.disc(...profile.at(-1)!, 1);
    }
    return lathe.finish();
  });
}

function toParallel({ point: [radius, y], normal, along }: ProfilePoint): Parallel {
  // A profile that meets the axis almost squarely is a dome, not a point.
  const isDome = radius === 0 && Math.abs(normal[0]) < Math.sin(CREASE_ANGLE / 2);
  return { radius, y, normal: isDome ? [0, normal[1]] : normal, v: 1 - along };
}

/** The profile with the solid on its left. */
function readProfile(points: Points2): { profile: Vec2[]; closed: boolean } {
  const given = readPoints<Vec2>('points', points, 2, 2);
  const widest = given.reduce((max, [radius]) => Math.max(max, radius), 0);
  given.forEach((point, index) => {
    // Such as the sine of π.
    if (Math.abs(point[0]) < widest * 1e-12) point[0] = 0;
    if (point[0] < 0) refuse(`points[${index}]`, points[index], 'must not have a negative radius');
  });
  const profile = withoutRepeats(given);
  const [first, last] = [profile[0], profile.at(-1)!];
  let closed = coincide(first, last);
  if (closed) profile.pop();
  const withLids = (radius: number): Vec2[] => [...profile, [radius, last[1]], [radius, first[1]]];
  // Where lids would overlap or cut the profile, one face joins its ends instead. Lids that reach
  // past the axis let the profile touch the axis, as an hourglass does.
  closed ||= first[1] === last[1] || hasCrossing([withLids(-widest)]);
  if (closed && hasCrossing([profile])) refuse('points', points, 'must not cross or touch itself');
  const area = signedArea(closed ? profile : withLids(0));
  if (!area) refuse('points', points, 'must enclose an area beside the axis');
  return { profile: area > 0 ? profile : profile.reverse(), closed };
}
