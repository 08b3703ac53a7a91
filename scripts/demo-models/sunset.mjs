// A desert at sunset, as a Radiance picture.
import { vec3 } from 'gl-matrix';
import { mix, noise } from './images.mjs';
import { smoothstep, TAU, times } from './shapes.mjs';

const WIDTH = 1024;
const HEIGHT = 512;

function directionAt(u, elevation) {
  const angle = (u - 0.5) * TAU;
  return [
    Math.cos(angle) * Math.cos(elevation),
    Math.sin(elevation),
    Math.sin(angle) * Math.cos(elevation),
  ];
}

/** Low, in front of a model and to the right of it. */
const SUN = directionAt(0.6, 0.16);

function sky(u, elevation) {
  const fromSun = vec3.angle(directionAt(u, elevation), SUN);
  const sunward = Math.exp(-fromSun * 0.9);
  const horizon = mix([0.95, 0.5, 0.4], [2.6, 1.05, 0.26], sunward);
  const middle = mix([0.42, 0.38, 0.58], [0.95, 0.62, 0.52], sunward);
  let color = mix(
    mix(horizon, middle, smoothstep(-0.06, 0.3, elevation)),
    [0.15, 0.25, 0.55],
    smoothstep(0.1, 0.95, elevation),
  );

  const band = smoothstep(0.06, 0.2, elevation) * smoothstep(0.75, 0.35, elevation);
  const cloud =
    smoothstep(0.54, 0.78, noise(u, Math.sqrt(Math.abs(elevation)) / 2, 9, 44, 5)) * band;
  color = mix(color, mix([1, 0.52, 0.48], [3, 1.4, 0.6], sunward), cloud * 0.8);

  const glow = 5 * Math.exp(-fromSun * 14) + 1100 * smoothstep(0.032, 0.022, fromSun);
  return vec3.scaleAndAdd([], color, [1, 0.6, 0.28], glow);
}

/** The elevation of a range of flat-topped hills. */
function skyline(u, row, height) {
  const tops = smoothstep(0.48, 0.6, noise(u, row, 17, 4, 3));
  return height * (0.12 + 0.7 * tops + 0.25 * noise(u, row, 40, 4, 3));
}

function radiance(u, elevation) {
  const haze = sky(u, 0);
  const texel = Math.PI / HEIGHT;
  const below = (level) => smoothstep(level + texel * 0.7, level - texel * 0.7, elevation);
  let color = sky(u, elevation);
  color = mix(color, mix([0.22, 0.17, 0.3], haze, 0.2), below(skyline(u, 0.25, 0.05)));
  color = mix(color, mix([0.11, 0.07, 0.085], haze, 0.05), below(skyline(u, 0.75, 0.075) - 0.012));
  const sand = mix([0.2, 0.135, 0.115], haze, 0.08 * Math.exp(Math.min(0, elevation) * 6));
  return mix(color, sand, below(-0.012));
}

/** Three mantissas and their shared exponent. */
function toRgbe(color) {
  const exponent = Math.floor(Math.log2(Math.max(...color))) + 1;
  return [...color.map((value) => Math.floor(value * 2 ** (8 - exponent))), exponent + 128];
}

/** Radiance's run-length code: a count over 128 repeats one byte, any other precedes that many. */
function encodeRuns(bytes) {
  const coded = [];
  let countAt = -1;
  for (let start = 0; start < bytes.length;) {
    let run = 1;
    while (run < 127 && bytes[start + run] === bytes[start]) run++;
    if (run > 2) {
      coded.push(128 + run, bytes[start]);
      countAt = -1;
      start += run;
    } else {
      if (countAt < 0 || coded[countAt] === 128) countAt = coded.push(0) - 1;
      coded[countAt]++;
      coded.push(bytes[start++]);
    }
  }
  return coded;
}

export function sunset() {
  const rows = times(HEIGHT, (y) => {
    const elevation = (0.5 - (y + 0.5) / HEIGHT) * Math.PI;
    const pixels = times(WIDTH, (x) => toRgbe(radiance((x + 0.5) / WIDTH, elevation)));
    const channels = times(4, (channel) => encodeRuns(pixels.map((pixel) => pixel[channel])));
    return Buffer.from([2, 2, WIDTH >> 8, WIDTH & 255, ...channels.flat()]);
  });
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${HEIGHT} +X ${WIDTH}\n`;
  return Buffer.concat([Buffer.from(header), ...rows]);
}
