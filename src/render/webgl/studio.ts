// shaders/lighting/ibl/studio.wgsl as a panorama. A test holds the two backends to one picture.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import type { Panorama } from '../../scene/scene.js';

const WIDTH = 512;
const HEIGHT = WIDTH / 2;
const SOFT_EDGE = 0.06;

/** Radiance, direction, and half width at distance 1. */
const LAMPS: [number, Vec3, number][] = [
  [16, [0, 0.4, 1], 0.16],
  [23, [1, 0.6, 0], 0.14],
  [45, [-1, 0.45, 0.55], 0.09],
  [35, [-1, 0.75, -0.3], 0.09],
  [50, [0.5, 0.3, -1], 0.09],
  [25, [-0.5, 0.9, -1], 0.09],
];

function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

function softBox([radiance, towards, size]: (typeof LAMPS)[number]): (direction: Vec3) => number {
  const axis = vec3.normalize([0, 0, 0], towards);
  const across = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], axis, [0, 1, 0]));
  const up = vec3.cross([0, 0, 0], axis, across);
  const inside = (offset: number): number =>
    smoothstep(size + SOFT_EDGE, size - SOFT_EDGE, Math.abs(offset));
  return (direction) => {
    const ahead = vec3.dot(direction, axis);
    if (ahead < 0.9) return 0;
    return (
      radiance *
      inside(vec3.dot(direction, across) / ahead) *
      inside(vec3.dot(direction, up) / ahead)
    );
  };
}

function roomAt(y: number): number {
  const ground = 0.3 + 0.2 * y * y;
  const walls = 0.13 + 0.17 * smoothstep(0.5, 1, y);
  return ground + (walls - ground) * smoothstep(-0.35, -0.2, y);
}

export function studioPanorama(): Panorama {
  const lamps = LAMPS.map(softBox);
  const data = new Float32Array(WIDTH * HEIGHT * 4);
  const direction: Vec3 = [0.5, 0.5, 0.5];
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    const polar = ((row + 0.5) / HEIGHT) * Math.PI;
    const [y, ring] = [Math.cos(polar), Math.sin(polar)];
    const room = roomAt(y);
    for (let column = 0; column < WIDTH; column++, at += 4) {
      const azimuth = ((column + 0.5) / WIDTH - 0.5) * 2 * Math.PI;
      vec3.set(direction, ring * Math.cos(azimuth), y, ring * Math.sin(azimuth));
      let radiance = room;
      // Every lamp is above the horizon.
      for (let i = 0; y > 0 && i < lamps.length; i++) radiance += lamps[i](direction);
      data[at] = data[at + 1] = data[at + 2] = radiance;
    }
  }
  return { width: WIDTH, height: HEIGHT, data };
}
