import { joined, lathe } from './surfaces.mjs';

const { sin, cos, floor, tanh, PI } = Math;

const COLUMNS = 100;
const STEPS = 5;
const HEIGHT = 0.8;
const BOLTS = 6;

const circle = (radius, height) => ({ radiusAt: () => radius, height });

/** The surface between two rings. It has its own normals, so its edges are sharp. */
function band(from, to, rows, bulgeAt = () => 0) {
  return lathe(COLUMNS, rows, (v, angle) => [
    (1 - v) * from.radiusAt(angle) + v * to.radiusAt(angle) + (v % 1 && bulgeAt(v)),
    (1 - v) * from.height + v * to.height,
  ]);
}

/** One step of the shaft: a cylinder, cone, barrel, ribbed sleeve or gear. */
function randomStep(random, radius, bottom, top) {
  const plain = { from: circle(radius, bottom), to: circle(radius, top) };
  const teeth = [5, 10, 20][floor(3 * random())];
  const radiusAt = (angle) => radius + 0.02 * tanh(3 * sin(teeth * angle));
  const kinds = [
    plain,
    { ...plain, to: circle(0.75 * radius, top) },
    { ...plain, bulgeAt: (v) => 0.05 * sin(PI * v) },
    { ...plain, bulgeAt: (v) => 0.02 * sin(3 * PI * v) ** 2 },
    { from: { radiusAt, height: bottom }, to: { radiusAt, height: top } },
  ];
  return kinds[floor(kinds.length * random())];
}

/** A domed head of 200 triangles. */
function bolt(x, y, z) {
  const head = lathe(10, 10, (v) => [0.03 * Math.sqrt(1.0001 - v ** 4), 0.04 * v]);
  head.positions = head.positions.map((value, i) => value + [x, y, z][i % 3]);
  return head;
}

/** A bored, stepped shaft on a bolted flange: 25,000 triangles that fit in a unit cube. */
export function machinePart(random) {
  const heightOf = (step) => HEIGHT * (step / STEPS - 0.5);
  const bore = 0.03 + 0.05 * random();
  const [boreBottom, boreTop] = [0, STEPS].map((step) => circle(bore, heightOf(step)));
  const surfaces = [band(boreTop, boreBottom, 1)];
  let last = boreBottom;
  for (let step = 0; step < STEPS; step++) {
    const [bottom, top] = [heightOf(step), heightOf(step + 1)];
    const radius = step % 2 ? 0.15 + 0.08 * random() : 0.35 + 0.08 * random();
    const { from, to, bulgeAt } =
      step === 0
        ? { from: circle(radius, bottom), to: circle(radius, top) }
        : randomStep(random, radius, bottom, top);
    surfaces.push(band(last, from, 3), band(from, to, 20, bulgeAt));
    last = to;
  }
  surfaces.push(band(last, boreTop, 3));
  for (let i = 0; i < BOLTS; i++) {
    const angle = (2 * PI * i) / BOLTS;
    surfaces.push(bolt(0.31 * sin(angle), heightOf(1), 0.31 * cos(angle)));
  }
  return joined(surfaces);
}
