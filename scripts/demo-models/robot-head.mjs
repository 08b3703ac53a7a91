import { vec3 } from 'gl-matrix';
import { KHRMaterialsEmissiveStrength } from '@gltf-transform/extensions';
import { capsule, sphere, sweep, torus, unwrap } from '../../src/geometry/index.js';
import { linear } from './model-file.mjs';
import { join, place, polar, superellipsoid, TAU, times, turned } from './shapes.mjs';

// The head is a superellipsoid whose centre lies this far above the Head joint.
const LIFT = 0.175;
const RADII = [0.245, 0.18, 0.19];
const POWER = 3.1;

/** The point `height` above the front of the head, and the normal there. */
function onFace([x, y], height) {
  const rest = 1 - Math.abs(x / RADII[0]) ** POWER - Math.abs(y / RADII[1]) ** POWER;
  const point = [x, y, RADII[2] * rest ** (1 / POWER)];
  const gradient = point.map(
    (value, i) => (Math.sign(value) * Math.abs(value / RADII[i]) ** (POWER - 1)) / RADII[i],
  );
  const normal = vec3.normalize([], gradient);
  return { position: vec3.scaleAndAdd([], [x, y + LIFT, point[2]], normal, height), normal };
}

/** A point of a square with rounded sides, `reach` of the way from its centre to its edge. */
function squircle(reach, angle, power) {
  const [x, y] = polar(1, angle);
  return polar(reach * (Math.abs(x) ** power + Math.abs(y) ** power) ** (-1 / power), angle);
}

/** A unit squircle laid on the face through `shape`, which gives each point's place. */
function patch(shape, { height, power, rings, sides }) {
  const around = (ring) =>
    times(sides, (side) => squircle((ring + 1) / rings, (TAU * side) / sides, power));
  const samples = [[0, 0], ...times(rings, around).flat()].map((point) =>
    onFace(shape(point), height),
  );
  const at = (ring, side) => (ring < 0 ? 0 : 1 + ring * sides + (side % sides));
  const cell = (ring, side) => [
    ...[at(ring - 1, side), at(ring, side), at(ring, side + 1)],
    ...(ring > 0 ? [at(ring - 1, side), at(ring, side + 1), at(ring - 1, side + 1)] : []),
  ];
  const [position, normal] = ['position', 'normal'].map((name) =>
    samples.flatMap((sample) => sample[name]),
  );
  return join({
    attributes: { position, normal },
    indices: times(rings, (ring) => times(sides, (side) => cell(ring, side))).flat(2),
  });
}

/** The eyes and the mouth. Every expression has the same vertices. */
function face({ smile = 0, blink = 0 }) {
  const style = { height: 0.0045, power: 2.4, rings: 2, sides: 28 };
  const eye =
    (side) =>
    ([x, y]) => [
      side * 0.082 + x * (0.027 + 0.005 * (smile + blink)),
      0.016 + y * 0.041 * (1 - 0.87 * blink) + (0.014 * smile - 0.005 * blink) * (0.7 - x * x),
    ];
  const mouth = ([x, y]) => [
    x * (0.026 + 0.019 * smile),
    -0.062 + y * (0.0048 + 0.009 * smile) + x * x * (0.008 + 0.012 * smile) - 0.006 * smile,
  ];
  return join(patch(eye(-1), style), patch(eye(1), style), patch(mouth, style));
}

function faceMesh(file) {
  const glow = file.material('Eyes', '#06222b', 0.4).setEmissiveFactor(linear('#45e0ff'));
  const strength = file.extension(KHRMaterialsEmissiveStrength).createEmissiveStrength();
  glow.setExtension(strength.extensionName, strength.setEmissiveStrength(1.6));
  const rest = face({});
  const primitive = file.primitive(rest, glow);
  for (const name of ['smile', 'blink']) {
    const offsets = face({ [name]: 1 }).attributes.position.map(
      (value, i) => value - rest.attributes.position[i],
    );
    primitive.addTarget(
      file.document
        .createPrimitiveTarget(name)
        .setAttribute('POSITION', file.accessor('VEC3', offsets)),
    );
  }
  return file.mesh('Face', primitive).setWeights([0, 0]);
}

export function addHead(file, joints, { shell, accent, metal, rubber }) {
  const visor = ([x, y]) => [x * 0.19, y * 0.118 - 0.006];
  const rim = times(56, (i) => onFace(visor(squircle(1, (TAU * i) / 56, 3.4)), 0.001).position);
  const onBothEars = (mesh) =>
    [-90, 90].map((angle) => place(mesh, { turn: [0, 0, angle], at: [0, LIFT, 0] }));
  const ear = turned(
    [
      [0.074, 0.22],
      [0.074, 0.268, 0.014],
      [0.046, 0.274, 0.004],
      [0.044, 0.262],
    ],
    32,
    4,
  );
  const hub = turned(
    [
      [0.04, 0.26],
      [0.04, 0.28, 0.008],
      [0, 0.284],
    ],
    24,
    3,
  );
  const socket = turned(
    [
      [0.036, 0.165],
      [0.034, 0.192, 0.008],
      [0, 0.196],
    ],
    20,
    3,
  );
  const helmet = file.mesh(
    'Helmet',
    file.primitive(place(superellipsoid(RADII, POWER, 64), { at: [0, LIFT, 0] }), shell),
    file.primitive(
      patch(visor, { height: 0.002, power: 3.4, rings: 9, sides: 56 }),
      file.material('Visor', '#0b1119', 0.14),
    ),
    file.primitive(join(...onBothEars(ear)), accent),
    file.primitive(join(...onBothEars(hub), place(socket, { at: [0, LIFT, 0] })), metal),
    file.primitive(
      join(
        unwrap(sweep(rim, 0.0075, 10, true)),
        ...onBothEars(place(unwrap(torus(0.075, 0.006, 8, 32)), { at: [0, 0.241, 0] })),
      ),
      rubber,
    ),
  );
  // The face is on the joint itself, so that one name both turns the head and sets its morphs.
  joints.Head.setMesh(faceMesh(file));
  file.node(joints.Head, 'Helmet', { mesh: helmet });
  const stalk = file.primitive(
    place(unwrap(capsule(0.0055, 0.08, 1, 10)), { at: [0, 0.04, 0] }),
    metal,
  );
  const bulb = file.primitive(place(unwrap(sphere(0.023, 20)), { at: [0, 0.095, 0] }), accent);
  joints.Antenna.setMesh(file.mesh('Antenna', stalk, bulb));
}
