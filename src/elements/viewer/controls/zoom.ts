import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../base/vectors.js';
import type { CameraController } from '../camera-controller.js';
import { LOG_FOV, PHI, RADIUS, TARGET, THETA } from '../orbit.js';
import type { ViewerStage } from '../viewer-stage.js';

/** How near the eye may come to a surface, as a share of the content's radius. */
const NEAREST = 1e-3;
/** A long zoom is made of steps, so that it cannot leap through a surface. */
const LONGEST_STEP = 1.25;
const MOST_STEPS = 100;

/** The camera's right, up and back, once it has reached its goal. */
export function axesOf({ orbit: { goal }, turntable }: CameraController): Vec3[] {
  const theta = goal[THETA] - turntable.angle;
  return [
    [theta + Math.PI / 2, Math.PI / 2],
    [theta, goal[PHI] - Math.PI / 2],
    [theta, goal[PHI]],
  ].map(([around, down]) => [
    Math.sin(down) * Math.sin(around),
    Math.cos(down),
    Math.sin(down) * Math.cos(around),
  ]);
}

/**
 * Multiplies the height of the view by `factor`, and takes what is seen at the pixel `from` to `to`.
 * From afar it zooms as `Orbit` does. Then the eye moves along the ray to `surface`, and never reaches it.
 */
export function zoomAbout(
  camera: CameraController,
  { width, height, values }: ViewerStage,
  factor: number,
  [from, to]: Vec2[],
  surface?: Vec3,
): void {
  const { orbit, goals, framing } = camera;
  const { goal, lower } = orbit;
  const [right, up, back] = axesOf(camera);
  const target = goal.slice(TARGET);
  const isOnSurface = surface && values.projection === 'perspective';
  /** From the target's depth to the surface's, towards the eye. */
  let lead = isOnSurface ? vec3.dot(back, vec3.subtract([0, 0, 0], surface, target)) : 0;
  // The picture may lag behind a goal that has passed the surface already.
  if (lead >= goal[RADIUS]) lead = 0;
  const depth = (): number => goal[RADIUS] - lead;
  const slide = ([x, y]: Vec2, way: number): void => {
    const size = (way * 2 * depth() * Math.tan(Math.exp(goal[LOG_FOV]) / 2)) / height;
    vec3.scaleAndAdd(target, target, right, (x - width / 2) * size);
    vec3.scaleAndAdd(target, target, up, (height / 2 - y) * size);
  };
  const { closeRange } = goals;
  const step = (share: number): void => {
    const isClose = goal[RADIUS] < closeRange;
    const narrowest = goal[RADIUS] <= closeRange && goal[LOG_FOV] <= lower[LOG_FOV];
    if (!isClose && !(closeRange && share < 1 && (narrowest || lead > depth())))
      return orbit.zoom(share);
    const wanted = Math.max(depth() * share, Math.min(depth(), NEAREST * framing.radius));
    // The target comes onto the surface, so that the camera then turns about that.
    goal[RADIUS] = goals.approach = Math.min((goal[RADIUS] * wanted) / depth(), wanted);
    vec3.scaleAndAdd(target, target, back, lead + wanted - goal[RADIUS]);
    lead = goal[RADIUS] - wanted;
    goals.constrain();
  };

  goals.approach = goal[RADIUS];
  goals.constrain();
  slide(from, 1);
  const steps = Math.min(
    Math.ceil(Math.abs(Math.log(factor) / Math.log(LONGEST_STEP))),
    MOST_STEPS,
  );
  const share = Math.min(Math.max(factor ** (1 / steps), 1 / LONGEST_STEP), LONGEST_STEP);
  for (let i = 0; i < steps; i++) step(share);
  slide(to, -1);
  goal.splice(TARGET, 3, ...target);
}
