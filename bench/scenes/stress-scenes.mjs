// Each scene is a function from a scale (1 is the full size) to the bytes of a GLB.
import { GlbWriter } from './glb-writer.mjs';
import { hue, inBlock, onSquare, randomNumbers } from './layout.mjs';
import { machinePart } from './machine-part.mjs';
import { ball, lathe } from './surfaces.mjs';

const { sin, cos, ceil, floor, PI } = Math;

/** Different meshes of 96 triangles, with 100 materials. */
function washers(count, opacity) {
  const glb = new GlbWriter();
  const random = randomNumbers();
  for (let i = 0; i < 100; i++) glb.addMaterial(hue(i / 100), 0.2 + 0.6 * random(), i % 2);
  for (const material of opacity < 1 ? glb.json.materials : []) {
    material.alphaMode = 'BLEND';
    material.pbrMetallicRoughness.baseColorFactor[3] = opacity;
  }
  for (let i = 0; i < count; i++) {
    const [ring, width, height] = [
      0.22 + 0.1 * random(),
      0.05 + 0.1 * random(),
      0.1 + 0.2 * random(),
    ];
    const washer = lathe(8, 6, (v) => [ring + width * cos(2 * PI * v), height * sin(2 * PI * v)]);
    const tilt = PI * random();
    glb.addRoot({
      name: `Part ${i}`,
      mesh: glb.addMesh(washer, floor(100 * random())),
      translation: inBlock(i, count),
      rotation: [sin(tilt), 0, 0, cos(tilt)],
    });
  }
  return glb.toBuffer();
}

/** 200 different meshes of 25,000 triangles, placed `count` times. The origin is between parts. */
function plant(count) {
  const glb = new GlbWriter();
  const random = randomNumbers();
  for (let i = 0; i < 20; i++) glb.addMaterial(hue(i / 20), 0.3 + 0.4 * random(), i % 2);
  const kinds = Math.min(count, 200);
  for (let i = 0; i < kinds; i++) glb.addMesh(machinePart(random), i % 20);
  const middle = floor(ceil(Math.cbrt(count)) / 2) - 0.5;
  for (let i = 0; i < count; i++) {
    const half = (PI / 4) * floor(4 * random());
    glb.addRoot({
      name: `Part ${i}`,
      mesh: i < kinds ? i : floor(kinds * random()),
      translation: inBlock(i, count).map((value) => value - middle),
      rotation: random() < 0.5 ? [sin(half), 0, 0, cos(half)] : [0, 0, sin(half), cos(half)],
    });
  }
  return glb.toBuffer();
}

const JOINTS = 32;
const BONE_LENGTH = 0.1;
const KEYS = 17;

function addTentacleMesh(glb) {
  const mesh = lathe(32, 64, (v) => [0.25 - 0.24 * v, v * (JOINTS - 1) * BONE_LENGTH]);
  const vertexCount = mesh.positions.length / 3;
  const joints = new Uint8Array(4 * vertexCount);
  const weights = new Float32Array(4 * vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const along = mesh.positions[3 * vertex + 1] / BONE_LENGTH;
    const lower = Math.min(floor(along), JOINTS - 2);
    const share = Math.min(Math.max(along - lower, 0.01), 0.99);
    joints.set([lower, lower + 1], 4 * vertex);
    weights.set([1 - share, share], 4 * vertex);
  }
  return glb.addMesh(mesh, glb.addMaterial(hue(0.05), 0.4), {
    JOINTS_0: glb.addAccessor(joints, 'VEC4'),
    WEIGHTS_0: glb.addAccessor(weights, 'VEC4'),
  });
}

function swayKeys(phase) {
  const rotations = new Float32Array(4 * KEYS);
  for (let key = 0; key < KEYS; key++) {
    const half = 0.06 * sin(phase + (2 * PI * key) / (KEYS - 1));
    rotations.set([0, 0, sin(half), cos(half)], 4 * key);
  }
  return rotations;
}

/** 500 skins of 32 joints and 4,096 triangles. One clip gives every joint its own curve. */
function crowd(scale) {
  const glb = new GlbWriter();
  const random = randomNumbers();
  const mesh = addTentacleMesh(glb);
  const binds = Array.from({ length: JOINTS }, (_, joint) => [
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    -joint * BONE_LENGTH,
    0,
    1,
  ]);
  const inverseBindMatrices = glb.addAccessor(new Float32Array(binds.flat()), 'MAT4');
  const times = Float32Array.from({ length: KEYS }, (_, key) => key / 8);
  const input = glb.addAccessor(times, 'SCALAR', { withExtremes: true });
  const clip = { name: 'Sway', samplers: [], channels: [] };
  const count = ceil(500 * scale);
  for (let i = 0; i < count; i++) {
    const phase = 2 * PI * random();
    const joints = [];
    for (let joint = JOINTS - 1; joint >= 0; joint--) {
      const node = glb.add('nodes', {
        translation: joint === 0 ? onSquare(i, count) : [0, BONE_LENGTH, 0],
        children: joints.length > 0 ? [joints[0]] : undefined,
      });
      joints.unshift(node);
      const output = glb.addAccessor(swayKeys(phase + 0.25 * joint), 'VEC4');
      const sampler = clip.samplers.push({ input, output }) - 1;
      clip.channels.push({ sampler, target: { node, path: 'rotation' } });
    }
    glb.json.scenes[0].nodes.push(joints[0]);
    glb.addRoot({ mesh, skin: glb.add('skins', { joints, inverseBindMatrices }) });
  }
  glb.add('animations', clip);
  return glb.toBuffer();
}

/** 400 spheres under 128 ranged point lights. */
function lights(scale) {
  const glb = new GlbWriter();
  const random = randomNumbers();
  const mesh = glb.addMesh(
    ball(32, 16, () => 0.45),
    glb.addMaterial([0.2, 0.2, 0.2], 0.4),
  );
  const count = ceil(400 * scale);
  for (let i = 0; i < count; i++) glb.addRoot({ mesh, translation: onSquare(i, count) });

  const lamps = Array.from({ length: ceil(128 * scale) }, (_, light) => {
    const across = () => (random() - 0.5) * Math.sqrt(count);
    glb.addRoot({
      translation: [across(), 1, across()],
      extensions: { KHR_lights_punctual: { light } },
    });
    return { type: 'point', color: hue(random()), intensity: 12, range: 3 };
  });
  glb.json.extensionsUsed = ['KHR_lights_punctual'];
  glb.json.extensions = { KHR_lights_punctual: { lights: lamps } };
  return glb.toBuffer();
}

/** One mesh of 5 million triangles. */
function scan(scale) {
  const glb = new GlbWriter();
  const [columns, rows] = [2000, 1250].map((count) => ceil(count * Math.sqrt(scale)));
  const boulder = ball(columns, rows, (polar, angle) => {
    const relief =
      0.12 * sin(5 * angle) * sin(6 * polar) + 0.006 * sin(70 * angle) * sin(60 * polar);
    return 1 + relief * sin(polar);
  });
  glb.addRoot({ mesh: glb.addMesh(boulder, glb.addMaterial([0.45, 0.3, 0.18], 0.6)) });
  return glb.toBuffer();
}

/** Next to no data, so that the memory it takes is the viewer's own. */
function pebble() {
  return scan(0.0001);
}

export const STRESS_SCENES = {
  parts: (scale) => washers(ceil(20_000 * scale), 1),
  blended: (scale) => washers(ceil(3375 * scale), 0.4),
  plant: (scale) => plant(ceil(4096 * scale)),
  'plant-billion': (scale) => plant(ceil(40_000 * scale)),
  crowd,
  lights,
  scan,
  'scan-30m': (scale) => scan(6 * scale),
  pebble,
};
