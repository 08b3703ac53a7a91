import { MESHLET_PEERS } from './viewers.mjs';

export const CORPUS_MODELS = {
  helmet: 'corpus/khronos/DamagedHelmet/DamagedHelmet.glb',
  fox: 'corpus/khronos/Fox-Binary/Fox.glb',
};

/** Scenes made of many copies of a corpus model. */
export const HERDS = { herd: 'helmet' };

const firstPicture = { measure: 'first-picture', size: [800, 600], floors: ['floor'] };
const frame = { measure: 'frame', size: [1920, 1080], moving: true };
const software = {
  ...frame,
  software: true,
  attributes: { quality: 'fast' },
  best: 'model-viewer',
  peers: ['model-viewer'],
  target: 1,
};
const heavy = { ...frame, best: 'three-meshlets', peers: ['model-viewer', ...MESHLET_PEERS] };
const rest = { measure: 'rest', size: [800, 600], peers: [] };
const exporting = {
  measure: 'export',
  size: [200, 150],
  attributes: { quality: 'fast' },
  best: 'model-viewer',
  peers: ['model-viewer'],
  target: 2,
};
const EXPORTS = Object.entries({ glb: 'exportScene', usdz: 'prepareUSDZ' }).flatMap(
  ([format, method]) =>
    ['fox', 'helmet', 'scan', 'parts'].map((model) => [
      `export-${format}-${model}`,
      { ...exporting, method, model },
    ]),
);

/**
 * `best` is the peer that was quickest in earlier runs, and `target` how many times quicker than
 * the best peer Taos is meant to be. `peers`, if given, are the only ones that take part.
 * `targets` has such a ratio for each named peer, and `limits` the most that a time may be.
 * A case with a `colourTarget` also times the first picture in colour.
 */
export const CASES = {
  'first-helmet': {
    ...firstPicture,
    model: 'helmet',
    best: 'model-viewer',
    target: 1 / 0.7,
    repeat: true,
  },
  'slow-helmet': {
    ...firstPicture,
    model: 'helmet',
    link: { megabits: 9, latencyMs: 60 },
    floors: [],
    best: 'model-viewer',
    target: 3,
    colourTarget: 2,
  },
  'frame-helmet': { ...frame, model: 'helmet', best: 'babylon-lite', target: 1, floors: ['floor'] },
  'frame-fox': { ...frame, model: 'fox', clip: { name: 'Run', index: 2 }, best: 'babylon-lite' },
  'frame-parts': {
    ...frame,
    model: 'parts',
    best: 'babylon-lite',
    target: 30,
    limits: { ms: 3 / 1.5 },
  },
  'first-parts': { ...firstPicture, model: 'parts', best: 'model-viewer', target: 2.5 },
  'frame-crowd': {
    ...frame,
    model: 'crowd',
    clip: { name: 'Sway', index: 0 },
    best: 'babylon-lite',
    target: 2,
  },
  // Babylon does not visibly apply this many lights.
  'frame-lights': {
    ...frame,
    model: 'lights',
    best: 'model-viewer',
    peers: ['model-viewer'],
    target: 10,
  },
  'first-scan': { ...firstPicture, model: 'scan', best: 'babylon-lite', target: 1 },
  'frame-scan': { ...heavy, model: 'scan', limits: { ms: 5.3 / 2.5 } },
  'first-scan-30m': {
    ...firstPicture,
    model: 'scan-30m',
    best: 'model-viewer',
    peers: ['model-viewer'],
    target: 1,
  },
  'frame-scan-30m': { ...heavy, model: 'scan-30m', targets: { 'model-viewer': 8 } },
  'frame-plant': {
    ...heavy,
    model: 'plant',
    targets: { 'model-viewer': 20, 'three-meshlets': 2, 'three-meshlets-dag': 2 },
  },
  'frame-plant-inside': {
    ...heavy,
    model: 'plant',
    camera: { target: '0m 0m 0m', orbit: '0deg 80deg 0.2m', fieldOfView: '60deg' },
  },
  'frame-plant-edited': { ...frame, model: 'plant', script: 'edit-parts.js', peers: [] },
  // model-viewer would take a second for each frame.
  'frame-plant-billion': {
    ...frame,
    model: 'plant-billion',
    peers: MESHLET_PEERS,
    limits: { ms: 16 },
  },
  'frame-herd': { ...heavy, model: 'herd' },
  'frame-blended': {
    ...frame,
    model: 'blended',
    best: 'babylon-lite',
    peers: ['model-viewer', 'babylon-lite'],
    target: 8,
  },
  'see-through-parts': {
    measure: 'see-through',
    size: frame.size,
    model: 'parts',
    peers: [],
    limits: { ms: 1500, longestTaskMs: 100 },
  },
  // The full Babylon takes a WebGL context for each element, and a page may have only 16.
  'frame-gallery': {
    ...frame,
    model: 'helmet',
    grid: [6, 4],
    peers: ['model-viewer', 'babylon-lite'],
    best: 'model-viewer',
    target: 1,
    floors: ['floor', 'floor-copy'],
  },
  ...Object.fromEntries(EXPORTS),
  'rest-helmet': { ...rest, model: 'helmet' },
  'rest-memory': { ...rest, model: 'pebble' },
  'software-helmet': { ...software, model: 'helmet' },
  'software-parts': { ...software, model: 'parts' },
};
