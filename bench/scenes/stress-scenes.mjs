// Each scene is a function from a scale (1 is the full size) to the bytes of a GLB.
import { GlbWriter } from './glb-writer.mjs';
import { ball, lathe } from './surfaces.mjs';

const { sin, cos, ceil, floor, PI } = Math;

/** The Park-Miller generator, so that every run draws the same scene. */
function randomNumbers(seed = 12345) {
  return () => (seed = (seed * 16807) % 2147483647) / 2147483647;
}

function hue(turns) {
  return [0, 1, 2].map((channel) => 0.42 + 0.38 * cos(2 * PI * (turns - channel / 3)));
}

function onSquare(index, count) {
  const side = ceil(Math.sqrt(count));
  return [(index % side) - side / 2, 0, floor(index / side) - side / 2];
}

/** 20,000 different meshes of 96 triangles, with 100 materials. */
function parts(scale) {
  const glb = new GlbWriter();
  const random = randomNumbers();
  for (let i = 0; i < 100; i++) glb.addMaterial(hue(i / 100), 0.2 + 0.6 * random(), i % 2);
  const count = ceil(20_000 * scale);
  const side = ceil(Math.cbrt(count));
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
      translation: [i % side, floor(i / side ** 2), floor(i / side) % side],
      rotation: [sin(tilt), 0, 0, cos(tilt)],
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

export const STRESS_SCENES = { parts, crowd, lights, scan, pebble };
