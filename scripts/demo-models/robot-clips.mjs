import { euler } from './model-file.mjs';
import { smoothstep, TAU } from './shapes.mjs';

/** From the hip to the knee, and from the knee to the ankle. */
export const LEG_BONE = 0.125;

const DEGREES = 180 / Math.PI;
const wave = (share, cycles = 1, phase = 0) => Math.sin(TAU * (share * cycles - phase));
const blinkAt = (share, moment, width) =>
  1 - smoothstep(width / 3, width, Math.abs(share - moment));

/** Bends a leg so that its ankle is `lift` up and `stride` ahead while the hips are `sink` down. */
function leg(side, sink, stride = 0, lift = 0, toes = 0) {
  const drop = 2 * LEG_BONE - sink - lift;
  const bend = Math.acos(Math.min(1, Math.hypot(drop, stride) / (2 * LEG_BONE))) * DEGREES;
  const swing = Math.atan2(stride, drop) * DEGREES;
  return {
    [`Thigh.${side}`]: [-swing - bend, 0, 0],
    [`Shin.${side}`]: [2 * bend, 0, 0],
    [`Foot.${side}`]: [swing - bend + toes, 0, 0],
  };
}

// A pose gives joints' angles in degrees, how far the hips sink, and the morph weights.

function waving(t) {
  const sink = 0.006 + 0.004 * wave(t, 3, 0.1);
  return {
    sink,
    smile: 0.85 + 0.15 * wave(t),
    blink: blinkAt(t, 0.7, 0.05),
    ...leg('L', sink),
    ...leg('R', sink),
    Spine: [0, 5, -4 + wave(t, 3, 0.1)],
    Head: [-3, -5 + 3 * wave(t), -6 + 2 * wave(t, 3, 0.2)],
    Antenna: [0, 0, 9 * wave(t, 3, 0.4)],
    'Arm.R': [0, 22, -64 + 5 * wave(t, 3, -0.1)],
    'Forearm.R': [0, 0, -55 + 15 * wave(t, 3)],
    'Hand.R': [0, 0, -1 + 13 * wave(t, 3, 0.12)],
    'Arm.L': [4, 0, 2 * wave(t)],
    'Forearm.L': [-18, 0, -6],
    'Hand.L': [0, -55, 0],
  };
}

function walking(t) {
  const sink = 0.017 + 0.008 * wave(t, 2, -0.25);
  const pose = {
    sink,
    smile: 0.4,
    Spine: [4, 8 * wave(t, 1, -0.25), 2.5 * wave(t)],
    Head: [-3 + 1.5 * wave(t, 2), -6 * wave(t, 1, -0.25), -3 * wave(t, 1, 0.1)],
    Antenna: [12 * wave(t, 2, 0.1), 0, 0],
  };
  for (const [side, sign, phase] of [
    ['L', 1, 0],
    ['R', -1, 0.5],
  ]) {
    const ahead = wave(t, 1, phase - 0.25);
    const lift = Math.max(0, -wave(t, 1, phase)) ** 1.5;
    Object.assign(pose, leg(side, sink, 0.085 * ahead, 0.05 * lift, -28 * lift * ahead), {
      [`Arm.${side}`]: [28 * ahead, 0, 0],
      [`Forearm.${side}`]: [-30 + 14 * wave(t, 1, phase - 0.15), 0, 0],
      [`Hand.${side}`]: [0, -65 * sign, 0],
    });
  }
  return pose;
}

function idling(t) {
  const sink = 0.005 + 0.004 * wave(t, 2);
  const glance = (share) => Math.tanh(3 * wave(share) ** 3);
  const pose = {
    sink,
    smile: 0.25 - 0.25 * wave(t, 1, -0.25),
    blink: blinkAt(t, 0.1, 0.025) + blinkAt(t, 0.6, 0.025),
    Spine: [wave(t, 2, 0.1), 5 * glance(t - 0.03), 0],
    Head: [2 * wave(t, 2, 0.2), 20 * glance(t), 4 * glance(t)],
    Antenna: [0, 0, 14 * (glance(t) - glance(t - 0.04))],
  };
  for (const [side, sign] of [
    ['L', 1],
    ['R', -1],
  ]) {
    Object.assign(pose, leg(side, sink), {
      [`Arm.${side}`]: [2, 0, 2 * sign * wave(t, 2, 0.2)],
      [`Forearm.${side}`]: [-16, 0, -5 * sign],
      [`Hand.${side}`]: [0, -55 * sign, 0],
    });
  }
  return pose;
}

export function addClips(file, joints) {
  const hipHeight = joints.Hips.getTranslation()[1];
  for (const [name, seconds, poseAt] of [
    ['Wave', 2.4, waving],
    ['Walk', 1, walking],
    ['Idle', 5, idling],
  ]) {
    const posed = Object.keys(joints).filter((joint) => joint in poseAt(0));
    file.clip(name, seconds, seconds * 30, [
      [joints.Hips, 'translation', (t) => [0, hipHeight - poseAt(t).sink, 0]],
      [joints.Head, 'weights', (t) => [poseAt(t).smile, poseAt(t).blink ?? 0]],
      ...posed.map((joint) => [joints[joint], 'rotation', (t) => euler(poseAt(t)[joint])]),
    ]);
  }
}
