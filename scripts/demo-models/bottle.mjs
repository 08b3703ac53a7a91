import {
  KHRMaterialsClearcoat,
  KHRMaterialsIOR,
  KHRMaterialsTransmission,
  KHRMaterialsVolume,
} from '@gltf-transform/extensions';
import { cylinder, unwrap } from '../../src/geometry/index.js';
import { Drawing, paint } from './images.mjs';
import { linear, ModelFile } from './model-file.mjs';
import { join, place, plate, polar, smoothstep, TAU, times, turned, withUvs } from './shapes.mjs';

const RADIUS = 0.043;
const HEIGHT = 0.2;
const FILL_LEVEL = 0.128;
const LABEL = { width: 0.084, height: 0.078, y: 0.066 };

/** The label in tenths of a millimetre. `ink` picks colours, or roughness and metalness. */
function labelDrawing(size, ink) {
  const rays = times(
    13,
    (i) =>
      `M${polar(104, (-i * TAU) / 24, [0, 300])}L${polar(i % 2 ? 150 : 185, (-i * TAU) / 24, [0, 300])}`,
  );
  const text = (y, fontSize, spacing, fill, words) =>
    `<text x="${spacing / 2}" y="${y}" font-size="${fontSize}" letter-spacing="${spacing}" fill="${fill}">${words}</text>`;
  const markup = `
    <rect x="-420" width="840" height="780" fill="${ink.paper}"/>
    <rect x="-390" y="30" width="780" height="720" fill="none" stroke="${ink.foil}" stroke-width="7"/>
    <rect x="-374" y="46" width="748" height="688" fill="none" stroke="${ink.dark}" stroke-width="2"/>
    <path d="${rays.join('')}" stroke="${ink.foil}" stroke-width="7" stroke-linecap="round"/>
    <circle cy="300" r="82" fill="${ink.sun}"/>
    <path d="M-290 384L-190 312H-120L-84 340L-20 322L50 348L110 296H180L290 384Z" fill="${ink.dark}"/>
    <g font-family="DejaVu Serif, Georgia, serif" text-anchor="middle">
      ${text(548, 138, 20, ink.dark, 'TAOS')}
      ${text(628, 34, 8, ink.sun, 'JUNIPER &amp; SAGE')}
      ${text(692, 24, 6, ink.dark, 'DESERT TONIC · 700 ML')}
    </g>`;
  return new Drawing(size, size, '-420 0 840 780', markup).toPng();
}

/** The share of the full thickness at a height: a heavy base, the drink, then the bare wall. */
function thicknessAt(y) {
  const drink =
    smoothstep(FILL_LEVEL + 0.0006, FILL_LEVEL - 0.0006, y) * smoothstep(0.008, 0.014, y);
  return 0.22 + drink * (0.78 - 0.3 * smoothstep(0.02, FILL_LEVEL, y));
}

async function createGlass(file) {
  const thickness = await paint(
    4,
    512,
    (_, v) => [0, 255 * thicknessAt((1 - v) * HEIGHT), 0],
    'png',
  );
  const glass = file.material('Glass', '#ffffff', 0.04);
  const layers = [
    file.extension(KHRMaterialsTransmission).createTransmission().setTransmissionFactor(1),
    file
      .extension(KHRMaterialsVolume)
      .createVolume()
      .setThicknessFactor(0.05)
      .setThicknessTexture(file.texture('Thickness', thickness))
      .setAttenuationDistance(0.03)
      .setAttenuationColor(linear('#93c9bd')),
    file.extension(KHRMaterialsIOR).createIOR().setIOR(1.52),
    file
      .extension(KHRMaterialsClearcoat)
      .createClearcoat()
      .setClearcoatFactor(1)
      .setClearcoatRoughnessFactor(0.03),
  ];
  for (const layer of layers) glass.setExtension(layer.extensionName, layer);
  return glass;
}

export async function bottle() {
  const file = new ModelFile('Bottle');
  const colors = { paper: '#f1e9d6', foil: '#d9ae5c', dark: '#173f40', sun: '#cf5a2b' };
  const finishes = { paper: '#ffcc00', foil: '#ff50ff', dark: '#ff9900', sun: '#ff9900' };
  const paper = file
    .material('Label', '#ffffff', 1, 1)
    .setBaseColorTexture(file.texture('Label colour', await labelDrawing(1024, colors)))
    .setMetallicRoughnessTexture(file.texture('Label finish', await labelDrawing(512, finishes)));
  const root = file.node(file.scene, 'Bottle');

  const body = turned(
    [
      [0, 0.005],
      [0.026, 0.004, 0.008],
      [0.033, 0, 0.003],
      [RADIUS, 0, 0.009],
      [RADIUS, 0.152, 0.034],
      [0.0145, 0.158, 0.016],
      [0.0135, 0.189, 0.002],
      [0.0175, 0.19, 0.002],
      [0.0175, 0.196, 0.002],
      [0.013, 0.197],
      [0.013, HEIGHT],
    ],
    64,
    8,
  );
  file.node(root, 'Glass', {
    mesh: file.part(
      'Glass',
      withUvs(body, ([u], [, y]) => [u, 1 - y / HEIGHT]),
      await createGlass(file),
    ),
  });

  const arc = LABEL.width / RADIUS;
  const wrap = (radius) =>
    unwrap(cylinder(radius, radius, LABEL.height, 32, 1, true, -arc / 2, arc));
  const inside = wrap(RADIUS + 0.0002);
  inside.indices.reverse();
  inside.attributes.normal = inside.attributes.normal.map((value) => -value);
  const label = file.mesh(
    'Label',
    file.primitive(wrap(RADIUS + 0.0003), paper),
    file.primitive(inside, file.material('Label back', colors.paper, 0.8)),
  );
  file.node(root, 'Label', { mesh: label, at: [0, LABEL.y, 0] });

  const flutes = times(160, (i) =>
    polar(0.0187 + 0.0004 * Math.cos((i * TAU) / 4), (i * TAU) / 160),
  );
  const grip = place(plate(flutes, 0.015, 0, []), { turn: [90, 0, 0], at: [0, 0.0125, 0] });
  const crown = turned(
    [
      [0.013, 0],
      [0.0192, 0, 0.001],
      [0.0192, 0.005, 0.0006],
      [0.017, 0.005],
      [0.017, 0.02],
      [0.0192, 0.02, 0.0006],
      [0.0192, 0.026, 0.002],
      [0, 0.027],
    ],
    48,
    3,
  );
  const cap = file.part('Cap', join(crown, grip), file.material('Cap', '#e2b872', 0.27, 1));
  file.node(root, 'Cap', { mesh: cap, at: [0, 0.197, 0] });
  return file.toGlb();
}
