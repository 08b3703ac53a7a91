import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { LOG_FOV, Orbit, PHI, RADIUS, TARGET, THETA } from '../../../src/elements/viewer/orbit.js';

const near = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);

describe('Orbit', () => {
  it('eases as a critically damped spring, however the time is divided', () => {
    for (const steps of [1, 7]) {
      const orbit = new Orbit();
      orbit.goal[THETA] = 1;
      for (let i = 0; i < steps; i++) orbit.ease(2 / steps);
      near(orbit.current[THETA], 1 - 3 * Math.exp(-2));
    }
  });

  it('comes to rest at any scale and any distance from the origin', () => {
    for (const [radius, x] of [
      [1e-3, 0],
      [1e4, 0],
      [1e-3, 1e6],
      [0, 1],
    ]) {
      const orbit = new Orbit();
      orbit.goal[RADIUS] = radius;
      orbit.goal[TARGET] = x;
      let frames = 0;
      while (!orbit.atRest && frames++ < 1000) orbit.ease(1 / 3);
      assert.ok(frames < 120, `${frames} frames`);
    }
  });

  it('turns the short way round, unless the angle has limits', () => {
    const orbit = new Orbit();
    orbit.goal[THETA] = 6;
    orbit.constrain();
    near(orbit.current[THETA], 2 * Math.PI);
    orbit.lower[THETA] = -10;
    orbit.goal[THETA] = 0;
    orbit.constrain();
    near(orbit.current[THETA], 2 * Math.PI);
  });

  it('stays off the poles', () => {
    const orbit = new Orbit();
    orbit.turn(0, -10);
    assert.ok(orbit.goal[PHI] > 0 && orbit.goal[PHI] < 1e-5);
  });

  it('zooms so that distance and angle of view reach their limits together', () => {
    const orbit = new Orbit();
    const logFov = (tangent) => Math.log(2 * Math.atan(tangent));
    Object.assign(orbit.lower, { [RADIUS]: 1, [LOG_FOV]: logFov(1 / 9) });
    Object.assign(orbit.upper, { [RADIUS]: 4, [LOG_FOV]: logFov(1) });
    Object.assign(orbit.goal, { [RADIUS]: 4, [LOG_FOV]: logFov(1) });
    orbit.zoom(1 / 6);
    near(orbit.goal[RADIUS], 2);
    near(orbit.goal[LOG_FOV], logFov(1 / 3));
    orbit.zoom(1 / 7);
    assert.deepEqual(orbit.goal.slice(RADIUS, TARGET), [1, logFov(1 / 9)]);
  });
});
