import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as three from 'three';
import { Animator } from '../../../src/scene/animation/animator.js';
import { Model } from '../../../src/scene/model.js';
import { assertNear, modelData } from '../../support/model-data.js';

const REST = 100;

function slide(name, index, duration, from, to) {
  const target = { kind: 'node', index, property: 'position' };
  const values = Float32Array.of(from, 0, 0, to, 0, 0);
  return {
    name,
    duration: Math.fround(duration),
    tracks: [{ target, interpolation: 'linear', times: Float32Array.of(0, duration), values }],
  };
}

/** "walk" moves node 0 to x = its time, "hold" keeps it at 10, and "wave" does as "walk" to node 1. */
function setUp(
  clips = [slide('walk', 0, 2, 0, 2), slide('hold', 0, 1, 10, 10), slide('wave', 1, 4, 0, 4)],
) {
  const node = { position: [REST, 0, 0] };
  const model = new Model(modelData({ nodes: [node, node], clips }));
  const animator = new Animator(model);
  const events = [];
  animator.onLoop = ({ name, count }) => events.push(`${name} ${count}`);
  animator.onFinished = () => events.push('finished');
  const x = (index = 0) => model.nodes[index].position[0];
  const run = (steps, index) => steps.map((seconds) => (animator.update(seconds), x(index)));
  return { model, animator, events, x, run };
}

test('rests until played, then loops the first clip and can be paused', () => {
  const { animator, events, x, run } = setUp();
  assert.deepEqual(
    [animator.update(1), animator.paused, animator.duration, x()],
    [false, true, 2, REST],
  );
  animator.play();
  assertNear(run([0.5, 1, 1, 6]), [0.5, 1.5, 0.5, 0.5]);
  assert.deepEqual(events, ['walk 1', 'walk 4']);
  animator.pause();
  assert.equal(animator.update(1), false);
  animator.play();
  assertNear(run([0.25]), [0.75]);
});

test('chooses by name, by index, and otherwise the first', () => {
  const { animator, x } = setUp();
  const choose = (name) => [animator.select(name), animator.duration, x()];
  assert.deepEqual(choose('hold'), [true, 1, 10]);
  assert.deepEqual(choose('2'), [true, 4, REST]);
  assert.deepEqual(choose('dance'), [false, 2, 0]);
  assert.deepEqual(setUp([slide('', 0, 1, 0, 1)]).animator.names, ['animation_0']);
});

test('holds the end after its repetitions, and plays again from the start', () => {
  const { animator, events, run } = setUp();
  animator.play({ repetitions: 2 });
  assertNear(run([1.5, 1, 9]), [1.5, 0.5, 2]);
  assert.deepEqual(
    [events, animator.paused, animator.update(1)],
    [['walk 1', 'finished'], true, false],
  );
  animator.play({ repetitions: 2 });
  assertNear(run([0.5, 2]), [0.5, 0.5]);
  assert.equal(animator.paused, false);
});

test('ping-pong counts each way, and ends where the last way does', () => {
  for (const [repetitions, end] of [
    [2, 0],
    [3, 2],
  ]) {
    const { animator, run } = setUp();
    animator.play({ repetitions, pingpong: true });
    assertNear(run([1.5, 1, 1, 50]), [1.5, 1.5, 0.5, end]);
    assert.equal(animator.currentTime, end);
  }
});

test('a negative time scale plays from the end, and can turn back a finished clip', () => {
  const { animator, events, run } = setUp();
  animator.timeScale = -2;
  animator.play({ repetitions: 1 });
  assertNear(run([0.25, 5]), [1.5, 0]);
  animator.timeScale = 1;
  animator.play({ repetitions: 1 });
  assertNear(run([5]), [2]);
  animator.timeScale = -1;
  animator.play({ repetitions: 1 });
  assertNear(run([0.5]), [1.5]);
  assert.deepEqual(events, ['finished', 'finished']);
});

test('seeking poses at once, wraps when looping and clamps when not', () => {
  const { animator, events, x } = setUp([slide('short', 0, 0.7, 0, 7)]);
  const seek = (time) => ((animator.currentTime = time), x());
  assertNear([0.3, 0.7, 0.8, -0.1, NaN].map(seek), [3, 7, 1, 6, 6], 1e-5);
  animator.play({ repetitions: 1 });
  assertNear([5, -5].map(seek), [7, 0]);
  assert.deepEqual(events, []);
});

test('cross-fades, also when interrupted, and lets go of what is no longer animated', () => {
  const { animator, x, run } = setUp();
  animator.crossfadeSeconds = 1;
  animator.play();
  animator.select('hold');
  assertNear(run([0.25, 0.25]), [0.25 * 0.75 + 2.5, 0.5 * 0.5 + 5]);
  animator.select('wave');
  assertNear([x(0), x(1)], [5.25, REST]);
  assertNear(run([0.5], 1), [(0.5 + REST) / 2]);
  assertNear([...run([0.5]), x(1)], [REST, 1]);
});

test('a paused seek shows the chosen clip alone', () => {
  const { animator, x } = setUp();
  animator.play();
  animator.select('hold');
  animator.pause();
  animator.currentTime = 0.1;
  assert.equal(x(), 10);
});

test('a listener may start the next clip', () => {
  const { animator, run } = setUp();
  animator.onFinished = () => {
    animator.select('hold');
    animator.play();
  };
  animator.play({ repetitions: 1 });
  assertNear(run([3, 0.15, 5]), [2, 6, 10]);
});

test('* plays every clip on its own loop, with the longest giving time and events', () => {
  const { animator, events, x } = setUp([slide('a', 0, 2, 0, 2), slide('b', 1, 4, 0, 4)]);
  animator.select('*');
  animator.play();
  animator.update(3);
  assert.deepEqual([x(0), x(1), animator.currentTime, animator.duration, events], [1, 3, 3, 4, []]);
  animator.update(1.5);
  assert.deepEqual(events, ['b 1']);
});

test('appended clips have their own weight, speed and time', () => {
  const { animator, x } = setUp();
  animator.select('walk');
  animator.append('wave', { weight: '0.25', timeScale: 2, time: 1 });
  animator.append('walk', { weight: 0 });
  animator.append('unknown');
  animator.update(0.5);
  assertNear([x(0), x(1)], [0.5, 2 * 0.25 + REST * 0.75]);
  assert.deepEqual([animator.appendedNames, animator.paused], [['wave'], false]);
  animator.detach('wave', { fade: false });
  assert.deepEqual([animator.appendedNames, x(1)], [[], REST]);
});

test('appended clips fade in and out, and warp', () => {
  const { animator, run } = setUp();
  animator.append('hold', { fade: true });
  assertNear(run([1.25 / 2, 1]), [55, 10]);
  animator.detach('hold');
  assertNear(run([1.5 / 2, 1]), [55, REST]);
  assert.equal(animator.update(1), false);

  animator.append('wave', { timeScale: 2, warp: 1, relativeWarp: false });
  // From 0 to 2 in a second covers 1.
  assertNear(run(Array(1000).fill(0.001), 1).at(-1), 1, 0.002);
  assertNear(run([1], 1), [3], 0.002);
});

test('an appended clip that finishes leaves the list while the chosen one goes on', () => {
  const { animator, events, run } = setUp();
  animator.play();
  animator.append('wave');
  animator.update(1);
  animator.append('wave', { repetitions: 1 });
  assertNear(run([4, 4], 1), [1, 4]);
  assert.deepEqual(
    events.filter((event) => !event.startsWith('walk')),
    ['wave 1', 'finished'],
  );
  assert.deepEqual([animator.appendedNames, animator.paused], [[], false]);
});

test('a clip of no length is a pose that needs no frames', () => {
  const { animator, events, x } = setUp([slide('pose', 0, 0, 3, 3)]);
  animator.play();
  assert.deepEqual([animator.update(1), x()], [false, 3]);
  animator.play({ repetitions: 1 });
  animator.update(1);
  assert.deepEqual(events, ['finished']);
});

test("blends rotations as three's mixer does", () => {
  const turn = (...angles) =>
    new three.Quaternion().setFromEuler(new three.Euler(...angles)).toArray();
  const keys = [
    [turn(0, 0, 0), turn(1, 2, 0)],
    [turn(0, 1, 2), turn(-2, 0, 1)],
  ].map((pair) => Float32Array.from(pair.flat()));
  const times = Float32Array.of(0, 1);
  const target = { kind: 'node', index: 0, property: 'rotation' };
  for (const weights of [
    [1, 1],
    [0.2, 0.3],
    [0.9, 0.6],
  ]) {
    const { model, animator } = setUp(
      keys.map((values, i) => ({
        name: `clip${i}`,
        duration: 1,
        tracks: [{ target, interpolation: 'linear', times, values }],
      })),
    );
    const object = new three.Object3D();
    const mixer = new three.AnimationMixer(object);
    weights.forEach((weight, i) => {
      animator.append(`clip${i}`, { weight });
      const track = new three.QuaternionKeyframeTrack('.quaternion', times, keys[i]);
      mixer
        .clipAction(new three.AnimationClip('', 1, [track]))
        .setEffectiveWeight(weight)
        .play();
    });
    for (const seconds of [0.3, 0.5, 0.6]) {
      animator.update(seconds);
      mixer.update(seconds);
      assertNear(
        Math.abs(object.quaternion.dot(new three.Quaternion(...model.nodes[0].rotation))),
        1,
      );
    }
  }
});

test('a time scale of 0 needs no frames, but is not a pause', () => {
  const { animator } = setUp();
  animator.play();
  animator.timeScale = 0;
  assert.deepEqual([animator.update(1), animator.paused], [false, false]);
});
