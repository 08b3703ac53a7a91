// What is fuzzed: a valid seed, the ways to mutate it, and what to do with the result.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { splitStep } from '../../src/formats/cad/step/split-step.js';
import { inspectImage } from '../../src/formats/image-header.js';
import { loadModel } from '../../src/formats/load-model.js';
import { limitsOf } from '../../src/formats/load-options.js';
import { decodeExr } from '../../src/formats/panorama/exr/decode-exr.js';
import { decodeWith } from '../../src/formats/panorama/panorama-file.js';
import { decodeRadiance } from '../../src/formats/panorama/radiance.js';
import { Reading } from '../../src/formats/reading.js';
import { decodeTga } from '../../src/formats/tga.js';
import { Animator } from '../../src/scene/animation/animator.js';
import { Extent } from '../../src/scene/extent.js';
import { Model } from '../../src/scene/model.js';
import { roof3ds } from '../support/3ds-writer.js';
import { packageOf } from '../support/3mf-writer.js';
import { readCadWithoutWorkers } from '../support/cad.js';
import { ply, PLY_FORMATS } from '../support/ply-writer.js';
import { radiance } from '../support/radiance-writer.js';
import { tga, TGA_KINDS } from '../support/tga-writer.js';
import { zipOf } from '../support/zip-writer.js';
import { OTHER_PARTS, ROOT_PART, SETTINGS } from './3mf-seed.js';
import { gltfSeed } from './gltf-seed.js';
import {
  mutateBytes,
  mutateGlb,
  mutateGltf,
  mutateLine,
  mutateNumber,
  mutateText,
  mutateValue,
} from './mutations.js';
import { STEP } from './step-seed.js';

readCadWithoutWorkers();

/** Low, so that an allocation which ignores them stands out. */
export const LIMITS = limitsOf({
  limits: { maxBytes: 2 ** 22, maxDecodedBytes: 2 ** 22, maxImagePixels: 2 ** 18 },
});

function checkMesh({ attributes, indices, bounds }) {
  const count = attributes.position.length / 3;
  assert.ok(indices?.every((index) => index < count) ?? true, 'an index is out of range');
  assert.ok([...bounds.min, ...bounds.max].every(Number.isFinite), 'the bounds are not finite');
  for (const [name, values] of Object.entries(attributes)) {
    assert.ok(!values || values.length % count === 0, `${name} has the wrong length`);
  }
}

/** Loads the files as if dropped, so that nothing is ever fetched, then uses the model. */
async function show(files) {
  const dropped = Object.entries(files).map(([name, bytes]) => new File([bytes], name));
  const data = await loadModel(dropped, { limits: LIMITS, mapUrl: () => 'data:,' });
  for (const { parts } of data.meshes) for (const { mesh } of parts) checkMesh(mesh);
  for (const scene of [undefined, 1]) {
    const model = new Model(data, scene);
    for (const variant of model.variants) model.setVariant(variant);
    const animator = new Animator(model);
    animator.play();
    for (const name of ['*', ...animator.names]) {
      animator.select(name);
      animator.update(0.2);
    }
    const extent = new Extent(model.root);
    extent.horizontalTangent([0, 0, 0], 4 * extent.radiusAbout([0, 0, 0]));
  }
}

const model = (name, others) => (bytes) => show({ [name]: bytes, ...others });

const panorama = (decode) => async (bytes) => {
  const { data } = await decodeWith(decode, { bytes, name: 'seed', limits: LIMITS });
  assert.ok(
    data.every((value) => value >= 0 && value < Infinity),
    'a pixel is not finite',
  );
};

async function decodeMap(bytes) {
  const { type, width, height } = inspectImage(bytes, 'seed', LIMITS);
  if (type === 'tga') assert.equal((await decodeTga(bytes)).length, width * height * 4);
}

const OBJ = `mtllib seed.mtl
o thing
v 0 0 0 1 0 0
v 3 0 0
v 3 3 0 0 0 1
v 2 1 0
v 1 1 0
v 0 3.5 1e-1
#MRGB ff00ff00ffff0000
vt 0 0
vt 1 0.5
vn 0 0 1
g part
usemtl a
s 1
f 1/1 2/2 3/1 4/2 5/1 6/2
usemtl b
s off
f 1//1 2//1 -1//-1
f 1/1/1 2/2/1 3/1/1 \\
 4/2/1
l 1 2 3
p 4 5
`;

const MTL = `newmtl a
Kd 1 0.5 0
Ke 2 2 2
Ns 10
d 0.5
map_Kd -s 2 2 1 -o 0 0.5 -clamp on maps\\a b.png
map_d -imfchan m b.png
bump -bm 2 c.png
newmtl b
Pr 0.5
Pc 1
Ni 1.4
map_Pm d.png
norm c.png
`;

const FACET =
  'facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1e0 0\nendloop\nendfacet\n';
const BINARY_FACET = Buffer.concat([
  Buffer.from(Float32Array.of(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0).buffer),
  Buffer.of(31, 0),
]);
const BINARY_STL = Buffer.concat([
  Buffer.from('solid COLOR=abcd'.padEnd(80)),
  Buffer.of(3, 0, 0, 0),
  ...Array(3).fill(BINARY_FACET),
]);

const PLY_ELEMENTS = [
  [
    'vertex',
    [
      'float x',
      'float y',
      'double z',
      'char nx',
      'char ny',
      'char nz',
      'uchar r',
      'uchar g',
      'uchar b',
    ],
    [0, 1, 2, 3].map((i) => [i % 2, i >> 1, 0, 0, 0, 1, 255, i, 0]),
  ],
  [
    'face',
    ['list uchar int vertex_indices', 'list int float texcoord'],
    [
      [[0, 1, 3, 2], []],
      [
        [0, 1, 2],
        [0, 0, 1, 0, 0, 1],
      ],
    ],
  ],
  ['tristrips', ['list int int vertex_indices'], [[[0, 1, 2, 3, -1]]]],
  ['edge', ['int vertex1', 'int vertex2'], [[0, 3]]],
];

const RADIANCE = radiance(
  '-Y 2 +X 8',
  [
    [2, 2, 0, 8, 2, 5, 6, 134, 7, 136, 0, 136, 9, 136, 130],
    [9, 9, 9, 128, 3, 3, 3, 129, 1, 1, 1, 6],
  ],
  ['FORMAT=32-bit_rle_rgbe', 'EXPOSURE= 2'],
);

const EXR_FOLDER = new URL('../formats/panorama/exr-samples/', import.meta.url);
const EXRS = readdirSync(EXR_FOLDER)
  .filter((name) => name.endsWith('.exr'))
  .sort()
  .map((name) => readFileSync(new URL(name, EXR_FOLDER)));

const usdSample = (name) =>
  readFileSync(new URL(`../formats/usd/samples/${name}`, import.meta.url));
const usdSeeds = (ending) =>
  ['composition', 'skeleton', 'surfaces', 'transforms'].map((name) => usdSample(name + ending));
const USD_PARTS = {
  'base.usda': usdSample('parts/base.usda'),
  'triangle.usda': usdSample('parts/triangle.usda'),
};

const { glb, gltf, bin } = gltfSeed();
const TEXT = [mutateText, mutateText, mutateBytes];
const VALUES = [mutateValue, mutateValue, mutateValue, mutateText, mutateBytes];
const showZip = model('seed.zip');

export const TARGETS = [
  { name: 'GLB, JSON', seeds: [glb], mutations: [mutateGlb], run: model('seed.glb') },
  { name: 'GLB, bytes', seeds: [glb], mutations: [mutateBytes], run: model('seed.glb') },
  {
    name: 'glTF, JSON',
    seeds: [gltf],
    mutations: [mutateGltf],
    run: model('seed.gltf', { 'seed.bin': bin }),
  },
  {
    name: 'glTF, buffer',
    seeds: [bin],
    mutations: [mutateBytes],
    run: model('seed.bin', { 'seed.gltf': gltf }),
  },
  { name: 'OBJ', seeds: [OBJ], mutations: TEXT, run: model('seed.obj', { 'seed.mtl': MTL }) },
  { name: 'MTL', seeds: [MTL], mutations: TEXT, run: model('seed.mtl', { 'seed.obj': OBJ }) },
  {
    name: 'STL',
    seeds: [`solid a\n${FACET}${FACET}endsolid a\n`, BINARY_STL],
    mutations: [mutateText, mutateBytes],
    run: model('seed.stl'),
  },
  {
    name: 'PLY',
    seeds: PLY_FORMATS.map((format) => ply(format, PLY_ELEMENTS)),
    mutations: TEXT,
    run: model('seed.ply'),
  },
  // As a .glb, the seed is taken for the model whatever becomes of its references.
  {
    name: 'usda',
    seeds: usdSeeds('.usda'),
    mutations: [mutateNumber, mutateNumber, mutateLine, mutateLine, ...TEXT],
    run: model('seed.glb', USD_PARTS),
  },
  {
    name: 'usdc',
    seeds: usdSeeds('.usdc'),
    mutations: [mutateBytes],
    run: model('seed.glb', USD_PARTS),
  },
  {
    name: 'zip',
    seeds: [0, 6].flatMap((level) => [
      zipOf({ 'a/seed.obj': OBJ, 'a/seed.mtl': MTL }, level),
      zipOf({ 'inner.zip': zipOf({ 'seed.stl': BINARY_STL }, level) }, level),
      packageOf(ROOT_PART, OTHER_PARTS, level),
    ]),
    mutations: [mutateBytes],
    run: showZip,
  },
  {
    name: '3MF, model',
    seeds: [ROOT_PART],
    mutations: VALUES,
    run: (bytes) => showZip(packageOf(bytes, OTHER_PARTS, 0)),
  },
  {
    name: '3MF, settings',
    seeds: [SETTINGS],
    mutations: VALUES,
    run: (bytes) =>
      showZip(packageOf(ROOT_PART, { ...OTHER_PARTS, 'Metadata/model_settings.config': bytes }, 0)),
  },
  {
    name: 'STEP, tree',
    seeds: [STEP],
    mutations: VALUES,
    run: async (bytes) => splitStep(bytes, new Reading('seed', { limits: LIMITS })),
  },
  {
    name: '3DS',
    seeds: [
      roof3ds({
        uses: [0, 1].map((at) => [
          [at, 0, 0],
          [at, 0, 0, 1],
        ]),
      }),
    ],
    mutations: [mutateBytes],
    run: model('seed.3ds'),
  },
  { name: 'STEP, whole', seeds: [STEP], mutations: VALUES, run: model('seed.stp') },
  {
    name: 'Radiance',
    seeds: [RADIANCE],
    mutations: [mutateText, mutateBytes],
    run: panorama(decodeRadiance),
  },
  { name: 'EXR', seeds: EXRS, mutations: [mutateBytes], run: panorama(decodeExr) },
  {
    name: 'TGA',
    seeds: Object.values(TGA_KINDS).flatMap((kind) => [tga(kind), tga(kind, { packed: true })]),
    mutations: [mutateBytes],
    run: decodeMap,
  },
];
