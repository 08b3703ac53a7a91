// node --import tsx bench/cpu.mjs: times the work that needs no GPU, and fails what is over its bound.
import { loadModel } from '../src/formats/load-model.js';
import { sphere, unwrap } from '../src/geometry/index.js';
import { pick, preparePicking } from '../src/scene/picking.js';
import { crowd, grid } from '../test/formats/gltf/shapes.js';
import { inputOf } from '../test/fuzz/mutations.js';
import { TARGETS } from '../test/fuzz/targets.js';
import { groupOf, nodeOf, randomSource } from '../test/support/spatial.js';

/** Processor time, which other work on the machine changes little. */
async function millisecondsOf(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const refusal = (loading) =>
  loading.then(
    () => Promise.reject(new Error('The file was loaded.')),
    () => {},
  );

async function bestLoad(file) {
  const bytes = file.glb();
  const load = () => millisecondsOf(() => loadModel(bytes, { onPreview() {} }));
  return Math.min(await load(), await load(), await load());
}

/** Quadratic work would give 100 for ten times the size. */
async function growth(small, tenfold) {
  const once = Math.max(await bestLoad(small), 2);
  return (await bestLoad(tenfold)) / once;
}

/** A small file that claims `count` vertices. */
function vast(count) {
  const file = grid(1);
  file.json.accessors[0] = { componentType: 5126, type: 'VEC3', count };
  file.json.meshes[0].primitives[0] = { attributes: { POSITION: 0 } };
  return file;
}

function abortedLoad() {
  const stopper = new AbortController();
  const onPreview = () => setTimeout(() => stopper.abort(), 5);
  return refusal(vast(150e6).load({ signal: stopper.signal, onPreview }));
}

async function slowestFuzzCase() {
  let slowest = 0;
  for (let number = 0; number < 1500; number++) {
    const target = TARGETS[number % TARGETS.length];
    const bytes = inputOf(number, target);
    slowest = Math.max(slowest, await millisecondsOf(() => target.run(bytes).catch(() => {})));
  }
  return slowest;
}

async function medianPick(root, moving) {
  const random = randomSource();
  await preparePicking(root);
  const times = Array.from({ length: 301 }, () => {
    moving?.setPosition(random.vector()).update();
    const start = performance.now();
    pick(root, { origin: [random() / 2, random() / 2, 5], direction: [0, 0, -1] });
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[150];
}

const random = randomSource();
const ball = unwrap(sphere(0.03, 5, 6));
const balls = groupOf(
  ...Array.from({ length: 20_000 }, () => nodeOf({ ...ball }).setPosition(random.vector())),
);

/** As [name, bound, measure]. */
const CASES = [
  ['load, 10 times the triangles (ratio)', 30, () => growth(grid(250), grid(790))],
  ['load, 10 times the meshes (ratio)', 30, () => growth(crowd(500, 2), crowd(5000, 2))],
  ['abort within long work (ms)', 300, () => millisecondsOf(abortedLoad)],
  ['refusal over a limit (ms)', 1000, () => millisecondsOf(() => refusal(vast(1e9).load()))],
  ['slowest mutated file (ms)', 2000, slowestFuzzCase],
  ['pick, a million triangles (ms)', 1, () => medianPick(nodeOf(unwrap(sphere(1, 1000, 501))))],
  ['pick, 20,000 meshes (ms)', 1, () => medianPick(balls)],
  ['pick, 20,000 meshes, one moving (ms)', 5, () => medianPick(balls, balls.children[7])],
];

for (const [name, bound, measure] of CASES) {
  const value = await measure();
  console.log(`${value < bound ? 'ok  ' : 'OVER'} ${name}: ${value.toFixed(2)}, bound ${bound}`);
  if (!(value < bound)) process.exitCode = 1;
}
