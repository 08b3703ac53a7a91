import { mat4, vec3 } from 'gl-matrix';
import { MeshBuilder, sphere, sweep, torus, unwrap } from '../../src/geometry/index.js';
import { Drawing, normalMap } from './images.mjs';
import { ModelFile } from './model-file.mjs';
import { addClips, LEG_BONE } from './robot-clips.mjs';
import { addHead } from './robot-head.mjs';
import { join, place, smoothstep, superellipsoid, TAU, times, turned, withUvs } from './shapes.mjs';

const CREAM = '#d6d1c6';
const ORANGE = '#ee6a2c';
const SLATE = '#2b323b';

const SIDES = [
  ['L', 1],
  ['R', -1],
];
const ANKLE = 0.095;
const TORSO = { bottom: 0.3, top: 0.68 };

/** Each joint's parent and its place at rest. No joint is turned at rest. */
const SKELETON = {
  Hips: [null, [0, 0.35, 0]],
  Spine: ['Hips', [0, 0.38, 0]],
  Head: ['Spine', [0, 0.7, 0]],
  Antenna: ['Head', [0, 1.065, 0]],
};
for (const [side, sign] of SIDES) {
  Object.assign(SKELETON, {
    [`Arm.${side}`]: ['Spine', [sign * 0.172, 0.588, 0]],
    [`Forearm.${side}`]: [`Arm.${side}`, [sign * 0.228, 0.474, 0]],
    [`Hand.${side}`]: [`Forearm.${side}`, [sign * 0.272, 0.358, 0]],
    [`Thigh.${side}`]: ['Hips', [sign * 0.08, ANKLE + 2 * LEG_BONE, 0]],
    [`Shin.${side}`]: [`Thigh.${side}`, [sign * 0.08, ANKLE + LEG_BONE, 0]],
    [`Foot.${side}`]: [`Shin.${side}`, [sign * 0.08, ANKLE, 0]],
  });
}
const JOINT_NAMES = Object.keys(SKELETON);
const placeOf = (joint) => SKELETON[joint][1];

/** The torso's markings in millimetres, with the front at x = 0. `ink` picks colours or heights. */
function torsoDrawing(ink) {
  const screws = [-1, 1].flatMap((x) =>
    [95, 203].map((y) => `<circle cx="${x * 72}" cy="${y}" r="4" fill="${ink.screw}"/>`),
  );
  const vents = [-500, 500].flatMap((x) =>
    times(
      5,
      (i) =>
        `<rect x="${x - 55}" y="${104 + i * 21}" width="110" height="9" rx="4.5" fill="${ink.slot}"/>`,
    ),
  );
  const charge = times(
    4,
    (i) =>
      `<rect x="${-45 + i * 24}" y="116" width="18" height="32" rx="4" fill="${i < 3 ? ink.charge : ink.screw}"/>`,
  );
  const markup = `
    <rect x="-500" width="1000" height="380" fill="${ink.shell}"/>
    <rect x="-500" y="256" width="1000" height="124" fill="${ink.trunks}"/>
    <g fill="none" stroke="${ink.seam}" stroke-width="2.5">
      <path d="M-500 256H500M-500 42H500M-250 42V256M250 42V256"/>
      <rect x="-90" y="78" width="180" height="142" rx="26"/>
    </g>
    <rect x="-500" y="240" width="1000" height="6" fill="${ink.stripe}"/>
    <rect x="-56" y="106" width="112" height="52" rx="12" fill="${ink.slot}"/>
    <circle cx="-30" cy="186" r="12" fill="${ink.button}"/>
    ${times(3, (i) => `<rect x="-4" y="${175 + i * 9}" width="48" height="4" rx="2" fill="${ink.slot}"/>`).join('')}
    ${[...screws, ...vents, ...charge].join('')}`;
  return new Drawing(1024, 512, '-500 0 1000 380', markup);
}

async function createMaterials(file) {
  const colors = {
    shell: CREAM,
    trunks: ORANGE,
    stripe: ORANGE,
    button: ORANGE,
    slot: SLATE,
    seam: '#8d897f',
    screw: '#7d858d',
    charge: '#56dcf5',
  };
  const heights = {
    shell: '#999',
    trunks: '#999',
    stripe: '#999',
    button: '#fff',
    slot: '#333',
    seam: '#111',
    screw: '#555',
    charge: '#555',
  };
  const ribs = normalMap(4, 32, (_, v) => 3.2 * Math.cos(TAU * v));
  return {
    shell: file.material('Shell', CREAM, 0.34),
    accent: file.material('Accent', ORANGE, 0.34),
    metal: file.material('Metal', '#8f98a3', 0.28, 1),
    rubber: file.material('Rubber', SLATE, 0.6),
    hose: file
      .material('Hose', '#6d7681', 0.48, 1)
      .setNormalTexture(file.texture('Ribs', await ribs)),
    torso: file
      .material('Torso', '#ffffff', 0.34)
      .setBaseColorTexture(file.texture('Torso colour', await torsoDrawing(colors).toPng()))
      .setNormalTexture(file.texture('Torso normal', await torsoDrawing(heights).toNormalMap(4))),
  };
}

function torso() {
  const { bottom, top } = TORSO;
  const body = turned(
    [
      [0, bottom],
      [0.178, bottom, 0.11],
      [0.182, 0.52, 0.11],
      [0.14, top, 0.09],
      [0, top],
    ],
    48,
    8,
  );
  return withUvs(place(body, { scale: [1, 1, 0.86] }), ([u], [, y]) => [
    u,
    (top - y) / (top - bottom),
  ]);
}

/** A ribbed tube through the places of some joints. */
function hose(points, radius) {
  const legs = points
    .slice(1)
    .flatMap((to, i) => times(8, (step) => vec3.lerp([], points[i], to, step / 8)));
  const ribCount = Math.round(vec3.distance(points[0], points.at(-1)) / 0.017);
  return withUvs(unwrap(sweep([...legs, points.at(-1)], radius, 16)), ([u, v]) => [
    u,
    v * ribCount,
  ]);
}

/** A left hand that hangs from the origin with its palm forwards. */
function hand() {
  const builder = new MeshBuilder().mesh(superellipsoid([0.044, 0.04, 0.026], 2.5, 20), {
    offset: [0, -0.055, 0],
  });
  for (const finger of [-1, 0, 1]) {
    const tip = [finger * 0.035, -0.124 + Math.abs(finger) * 0.008, 0.012];
    builder.capsule([finger * 0.026, -0.075, 0], tip, 0.0145, 12);
  }
  return unwrap(builder.capsule([0.028, -0.048, 0.004], [0.068, -0.064, 0.018], 0.015, 12).build());
}

/** The parts below the head: [material, mesh, a joint or a function that weights a position]. */
function bodyParts() {
  const blend =
    (upper, lower, level, reach) =>
    ([, y]) => [upper, lower, smoothstep(level + reach, level - reach, y)];
  const parts = [
    ['torso', torso(), 'Spine'],
    [
      'hose',
      hose(
        [
          [0, 0.66, 0],
          [0, 0.73, 0],
        ],
        0.052,
      ),
      blend('Head', 'Spine', 0.7, 0.02),
    ],
    ['rubber', place(unwrap(torus(0.064, 0.012, 10, 32)), { at: [0, 0.678, 0] }), 'Spine'],
  ];
  const cuff = turned(
    [
      [0.028, 0.03],
      [0.043, 0.022, 0.01],
      [0.047, -0.024, 0.008],
      [0.02, -0.024],
    ],
    24,
    3,
  );
  const boot = turned(
    [
      [0.064, 0.018],
      [0.068, 0.094, 0.055],
      [0, 0.094],
    ],
    32,
    7,
  );
  const sole = turned(
    [
      [0, 0],
      [0.07, 0, 0.008],
      [0.07, 0.024, 0.008],
      [0, 0.024],
    ],
    32,
    3,
  );
  for (const [side, sign] of SIDES) {
    const [arm, forearm, wrist, thigh, shin, foot] = [
      'Arm',
      'Forearm',
      'Hand',
      'Thigh',
      'Shin',
      'Foot',
    ].map((name) => `${name}.${side}`);
    const atWrist = { at: placeOf(wrist), turn: [0, 0, sign * 20], scale: [sign, 1, 1] };
    const atFoot = { at: [sign * 0.084, 0, 0.026], turn: [0, sign * 7, 0], scale: [1, 1, 1.45] };
    parts.push(
      ['accent', place(unwrap(sphere(0.052, 24)), { at: placeOf(arm) }), arm],
      [
        'hose',
        hose([arm, forearm, wrist].map(placeOf), 0.027),
        blend(arm, forearm, placeOf(forearm)[1], 0.06),
      ],
      ['accent', place(cuff, atWrist), wrist],
      ['shell', place(hand(), atWrist), wrist],
      [
        'hose',
        hose([thigh, shin, foot].map(placeOf), 0.034),
        blend(thigh, shin, placeOf(shin)[1], 0.07),
      ],
      [
        'accent',
        place(cuff, { at: vec3.add([], placeOf(foot), [0, 0.005, 0]), scale: [1.1, 0.9, 1.1] }),
        foot,
      ],
      ['shell', place(boot, atFoot), foot],
      ['rubber', place(sole, atFoot), foot],
    );
  }
  return parts;
}

function skinnedPrimitive(file, parts, material) {
  const joints = [];
  const weights = [];
  for (const [, { attributes }, binding] of parts) {
    for (let start = 0; start < attributes.position.length; start += 3) {
      const [first, second, share] =
        typeof binding === 'string'
          ? [binding, binding, 0]
          : binding(attributes.position.subarray(start));
      const weight = Math.round(share * 255);
      // glTF wants joint 0 wherever the weight is 0.
      joints.push(
        weight < 255 ? JOINT_NAMES.indexOf(first) : 0,
        weight > 0 ? JOINT_NAMES.indexOf(second) : 0,
        0,
        0,
      );
      weights.push(255 - weight, weight, 0, 0);
    }
  }
  return file
    .primitive(join(...parts.map(([, mesh]) => mesh)), material)
    .setAttribute('JOINTS_0', file.accessor('VEC4', Uint8Array.from(joints)))
    .setAttribute('WEIGHTS_0', file.accessor('VEC4', Uint8Array.from(weights)).setNormalized(true));
}

export async function robot() {
  const file = new ModelFile('Robot');
  const materials = await createMaterials(file);

  const joints = {};
  const skin = file.document.createSkin('Skeleton');
  for (const [name, [parent, position]] of Object.entries(SKELETON)) {
    const at = parent ? vec3.subtract([], position, placeOf(parent)) : position;
    skin.addJoint((joints[name] = file.node(joints[parent] ?? file.scene, name, { at })));
  }
  const inverses = JOINT_NAMES.flatMap((name) =>
    mat4.fromTranslation([], vec3.negate([], placeOf(name))),
  );
  skin
    .setSkeleton(joints.Hips)
    .setInverseBindMatrices(file.accessor('MAT4', Float32Array.from(inverses)));

  const parts = bodyParts();
  const primitives = [...new Set(parts.map(([name]) => name))].map((name) =>
    skinnedPrimitive(
      file,
      parts.filter(([material]) => material === name),
      materials[name],
    ),
  );
  file.node(file.scene, 'Body', { mesh: file.mesh('Body', ...primitives) }).setSkin(skin);
  addHead(file, joints, materials);
  addClips(file, joints);
  return file.toGlb();
}
