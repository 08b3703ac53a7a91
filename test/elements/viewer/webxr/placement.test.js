import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { mat4, vec3 } from 'gl-matrix';
import { Gestures } from '../../../../src/elements/viewer/webxr/gestures.ts';
import { Placement } from '../../../../src/elements/viewer/webxr/placement.ts';

const UP = [0, 1, 0];
const EYE = [0, 1.5, 0];

function assertNear(actual, expected, tolerance = 1e-6) {
  const near = [actual].flat().every((v, i) => Math.abs(v - [expected].flat()[i]) <= tolerance);
  assert.ok(near, `${actual} is not ${expected}`);
}

/** A box of 0.4 by 0.2 by 0.4 m, far from the scene's origin. */
function placementOf(onWall, position) {
  const placement = new Placement(onWall);
  placement.bounds = { min: [1e6 - 0.2, 5, -0.2], max: [1e6 + 0.2, 5.2, 0.2] };
  if (position) placement.goal.position = position;
  return placement;
}

/** A finger that points at a place in the room, where there may be a surface. */
function pointingAt(point, normal) {
  const direction = vec3.normalize([], vec3.subtract([], point, EYE));
  return {
    id: 1,
    ray: { origin: EYE, direction },
    spot: [0, 0],
    surface: normal && { point, normal },
  };
}

const finger = (id, ...spot) => ({ id, ray: { origin: EYE, direction: UP }, spot });

describe('a placement', () => {
  it('first hangs a metre before the eye, showing the side that the page showed', () => {
    const placement = placementOf(false);
    placement.floatBefore(mat4.targetTo([], EYE, [-1, 1.5, 0], UP), 0.3);
    assertNear(placement.current.position, [-1, 1.4, 0]);
    const eye = placement.eyeInScene(mat4.fromTranslation([], EYE));
    assertNear(eye.slice(12, 15), [1e6 + Math.sin(0.3), 5.1, Math.cos(0.3)]);
  });

  it('keeps its heading for an eye that looks straight down', () => {
    const placement = placementOf(false);
    placement.floatBefore(mat4.rotateX([], mat4.fromYRotation([], 1), -Math.PI / 2), 0);
    assertNear(placement.goal.yaw, 1);
  });

  it('takes floors or walls, and never a ceiling', () => {
    const normals = [UP, [1, 0, 0], [0, -1, 0]];
    const taken = (onWall) => normals.map((normal) => placementOf(onWall).accepts({ normal }));
    assert.deepEqual(taken(false), [true, false, false]);
    assert.deepEqual(taken(true), [false, true, false]);
  });

  it('drops straight to a floor, and puts its back to a wall', () => {
    const standing = placementOf(false, [1, 1, -2]);
    standing.land({ point: [9, -0.5, 9], normal: UP });
    assertNear(standing.goal.position, [1, -0.5, -2]);
    const hanging = placementOf(true);
    hanging.land({ point: [3, 1, 0], normal: [-1, 0, 0] });
    hanging.ease(Infinity);
    const eye = hanging.eyeInScene(mat4.fromTranslation([], [2, 1, 0]));
    assertNear(eye.slice(12, 15), [1e6, 5.1, 0.8]);
  });

  it('shows the scene as the room would show a moved, turned and scaled copy', () => {
    const placement = placementOf(false, [1, -1, -3]);
    Object.assign(placement.goal, { yaw: 0.7, scale: 2.5 });
    placement.ease(Infinity);
    const eye = mat4.targetTo([], EYE, [1, 0, -2], [0.1, 1, 0]);
    const projection = mat4.frustum([], -0.1, 0.12, -0.2, 0.19, 0.1, 50);
    const seen = (point, eye, projection) =>
      vec3.transformMat4([], vec3.transformMat4([], point, mat4.invert([], eye)), projection);
    const fromFoot = [0.2, 0.1, -0.15];
    const inRoom = vec3.scaleAndAdd(
      [],
      [1, -1, -3],
      vec3.rotateY([], fromFoot, [0, 0, 0], 0.7),
      2.5,
    );
    const inScene = vec3.add([], [1e6, 5, 0], fromFoot);
    assertNear(
      seen(inScene, placement.eyeInScene(eye), placement.projectionInScene(projection)),
      seen(inRoom, eye, projection),
    );
    assertNear(mat4.determinant(placement.eyeInScene(eye)), 1);
  });

  it('eases the short way round, and comes to rest', () => {
    const placement = placementOf(false, [0, -1, 0]);
    placement.goal.yaw = 2 * Math.PI - 0.1;
    let frames = 0;
    while (placement.ease(1 / 60)) {
      assert.ok(Math.cos(placement.current.yaw) > 0.99 && ++frames < 60);
    }
    assert.ok(frames > 10);
    assert.deepEqual(placement.current, placement.goal);
  });
});

describe('gestures', () => {
  function play(placement, frames, canScale = true) {
    const gestures = Object.assign(new Gestures(placement), { canScale });
    for (const pointers of frames) gestures.update(pointers);
    return gestures;
  }

  it('drag by the point that was grabbed, with or without a surface', () => {
    for (const normal of [UP, undefined, [1, 0, 0]]) {
      const placement = placementOf(false, [0, 0, -1]);
      play(placement, [[pointingAt([0.1, 0, -0.9])], [pointingAt([1.1, 0, -2.9], normal)], []]);
      assertNear(placement.goal.position, [1, 0, -3]);
      assert.equal(placement.goal.yaw, 0);
    }
  });

  it('do not drag beyond 10 m, nor above the horizon', () => {
    const placement = placementOf(false, [0, 0, -1]);
    play(
      placement,
      [
        [0, 0, -1],
        [0, 0, -11],
        [0, 2, -1],
      ].map((at) => [pointingAt(at)]),
    );
    assertNear(placement.goal.position, [0, 0, -1]);
  });

  it('lift the content on to a table at once, and drop it only when let go', () => {
    const placement = placementOf(false, [0, 0, -1]);
    const gestures = play(placement, [[pointingAt([0, 0, -1])], [pointingAt([1, 0.75, -1], UP)]]);
    assertNear(placement.goal.position, [1, 0.75, -1]);
    gestures.update([pointingAt([4, 0, -2], UP)]);
    assertNear(placement.goal.position, [2, 0.75, -1]);
    gestures.update([]);
    assertNear(placement.goal.position, [2, 0, -1]);
  });

  it('carry the content round a corner, flat on the next wall', () => {
    const placement = placementOf(true, [0, 1, -2]);
    play(placement, [[pointingAt([0.1, 1, -2])], [pointingAt([2, 1.2, -1], [-1, 0, 0])]]);
    assertNear(placement.goal.position, [2, 1.2, -1.1]);
    assertNear(placement.goal.yaw, -Math.PI / 2);
  });

  it('turn by a swipe off the footprint, but not on a wall', () => {
    for (const onWall of [false, true]) {
      const placement = placementOf(onWall, [0, 0, -1]);
      play(placement, [[finger(1, -0.2, 0)], [finger(1, 0.4, 0.3)]]);
      assertNear(placement.goal.yaw, onWall ? 0 : 0.9);
      assertNear(placement.goal.position, [0, 0, -1]);
    }
  });

  it('grab a footprint that has grown with the content', () => {
    const placement = placementOf(false, [0, 0, -1]);
    placement.goal.scale = 3;
    play(placement, [[pointingAt([0.7, 0, -1])], [pointingAt([1.7, 0, -1])]]);
    assertNear(placement.goal.position, [1, 0, -1]);
  });

  const pair = (length, angle) => [
    finger(1, 0, 0),
    finger(2, length * Math.cos(angle), length * Math.sin(angle)),
  ];

  it('pinch and twist, through the half turn too', () => {
    const placement = placementOf(false);
    play(placement, [pair(0.2, 3), pair(0.5, 3.5)]);
    assertNear([placement.goal.scale, placement.goal.yaw], [2.5, 0.5]);
  });

  it('snap to the true size, and hold it when the scale is fixed', () => {
    const snapped = placementOf(false);
    play(snapped, [pair(0.2, 0), pair(0.5, 0), [], pair(0.5, 0), pair(0.22, 0)]);
    const fixed = placementOf(false);
    play(fixed, [pair(0.2, 0), pair(0.5, 1)], false);
    assert.deepEqual([snapped.goal.scale, fixed.goal.scale], [1, 1]);
    assertNear(fixed.goal.yaw, 1);
  });

  it('survive fingers that meet, and pass over the one that lifts last', () => {
    const placement = placementOf(false);
    play(placement, [pair(0, 0), pair(0.3, 0), [], pair(0.3, 0), pair(0, 0)]);
    assert.ok(placement.goal.scale > 0 && placement.goal.scale < 1);
    play(placement, [pair(0.3, 0), [finger(1, 0, 0)], [finger(1, 0.5, 0)]]);
    assert.equal(placement.goal.yaw, 0);
  });
});
