import { vec2 } from 'gl-matrix';
import type { Vec2 } from '../../base/vectors.js';
import { checkSizes } from '../checks.js';
import { Draft } from '../draft.js';
import {
  cornersOf,
  edgeNormal,
  encloses,
  hasCrossing,
  isRegion,
  mitre,
  signedArea,
  turn,
} from '../outline.js';
import { attempt, refuse, type Result } from '../result.js';
import { addFlatFace, checkFlat, type FlatMesh } from './flat-mesh.js';

const NOTCH_STEPS = 8;

/** The rim of a closed flat shape: what lies within `thickness` of its edge, on the inside. */
export function ring(shape: FlatMesh, thickness = 0.1): Result<FlatMesh> {
  return attempt(() => {
    checkFlat(shape);
    if (shape.topology !== 'triangles') refuse('shape', shape, 'must be closed, not a line');
    checkSizes({ thickness });
    const { contours, arcs } = shape;
    const insets = contours.map((contour) => inset(contour, thickness));
    const fits = (inner: Vec2[], i: number): boolean =>
      signedArea(inner) * signedArea(contours[i]) > 0 && encloses(contours[0], inner[0]);
    if (!insets.every(fits) || !isRegion(insets) || hasCrossing([...contours, ...insets])) {
      refuse('thickness', thickness, 'must leave one open area inside the rim');
    }
    const draft = new Draft();
    insets.forEach((inner, i) => {
      inner.reverse();
      addFlatFace(draft, i === 0 ? [contours[i], inner] : [inner, contours[i]], contours[0]);
    });
    return { ...draft.finish(), contours: [...contours, ...insets], arcs };
  });
}

/** An edge on its way inwards, with the corner that it starts at. */
interface Front {
  start: Vec2;
  normal: Vec2;
}

/**
 * Moves every edge inwards at one speed and drops each as it shrinks to nothing, as a straight
 * skeleton does. The result is empty where the contour closes up.
 */
function inset(contour: Vec2[], distance: number): Vec2[] {
  const fronts = frontsOf(contour);
  for (let left = distance; left > 0;) {
    const speeds = fronts.map(({ normal }, i) => mitre(fronts.at(i - 1)!.normal, normal));
    let step = left;
    let vanishing = -1;
    fronts.forEach(({ start, normal }, i) => {
      const next = (i + 1) % fronts.length;
      const along: Vec2 = [-normal[1], normal[0]];
      const shrinkage = vec2.dot(along, speeds[next]) - vec2.dot(along, speeds[i]);
      const length = vec2.dot(along, fronts[next].start) - vec2.dot(along, start);
      // The margin drops an edge that would end as a speck.
      if (shrinkage > 0 && length < shrinkage * step * (1 + 1e-6)) {
        step = Math.min(step, Math.max(0, length / shrinkage));
        vanishing = i;
      }
    });
    fronts.forEach(({ start }, i) => vec2.scaleAndAdd(start, start, speeds[i], -step));
    left -= step;
    if (vanishing < 0) break;
    const [{ normal }] = fronts.splice(vanishing, 1);
    if (fronts.length < 3) return [];
    const before = fronts.at(vanishing - 1)!.normal;
    const after = fronts[vanishing % fronts.length].normal;
    // Neighbours that together turn half a circle have nothing left between them.
    if (vec2.signedAngle(before, normal) + vec2.signedAngle(normal, after) > Math.PI - 1e-6)
      return [];
  }
  return cornersOf(fronts.map(({ start }) => start));
}

function frontsOf(contour: Vec2[]): Front[] {
  return contour.flatMap((point, index) => {
    const previous = contour.at(index - 1)!;
    const next = contour[(index + 1) % contour.length];
    const before = edgeNormal(previous, point);
    const normal = edgeNormal(point, next);
    const fronts: Front[] = [];
    // A mitre in a sharp notch would reach far into the shape, so edges fan out around it.
    if (turn(previous, point, next) < 0 && vec2.dot(before, normal) < -0.1) {
      for (let step = 1; step < NOTCH_STEPS; step++) {
        const angle = (vec2.signedAngle(before, normal) * step) / NOTCH_STEPS;
        fronts.push({
          start: [...point],
          normal: vec2.rotate([0, 0], before, [0, 0], angle) as Vec2,
        });
      }
    }
    return [...fronts, { start: [...point], normal }];
  });
}
