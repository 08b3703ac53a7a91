import { KHRMaterialsSheen, KHRMaterialsVariants } from '@gltf-transform/extensions';
import { torus, unwrap } from '../../src/geometry/index.js';
import { mix, noise, normalMap, paint } from './images.mjs';
import { linear, ModelFile } from './model-file.mjs';
import { join, place, TAU, times, turned, warp, withUvs } from './shapes.mjs';

/** The variant's name, its material's, and the colours of the cloth and of its sheen. */
const FABRICS = [
  ['Moss', 'Fabric', '#22493c', '#7fb59c'],
  ['Terracotta', 'Fabric Terracotta', '#7a3b28', '#dd9f82'],
  ['Midnight', 'Fabric Midnight', '#1b2a4e', '#7f9bd6'],
];

/** The height of the top of the wooden frame. */
const DECK = 0.3;
const PETALS = 11;

/** One upright roll of the back. They wrap around the seat, lean out, and fall towards the arms. */
function petal(index) {
  const fromMiddle = (2 * index) / (PETALS - 1) - 1;
  const height = 0.31 + 0.22 * Math.cos(fromMiddle * 1.45) ** 1.3;
  const radius = 0.064;
  const side = times(6, (i) => [radius, 0.02 + ((height - 0.09) * i) / 6]);
  const dome = times(8, (i) => [
    radius * Math.cos((i * TAU) / 28),
    height - 0.07 * (1 - Math.sin((i * TAU) / 28)),
  ]);
  const roll = withUvs(turned([[0.05, 0], [0.06, 0.006], ...side, ...dome], 20), ([u, v]) => [
    u * 4,
    v * height * 11,
  ]);
  return warp(roll, ([x, y, z]) => {
    const distance = 0.292 + 0.1 * y + 0.2 * y * y - z * 0.72;
    const angle = fromMiddle * 1.72 + x / 0.3;
    return [distance * Math.sin(angle), DECK + y, -distance * Math.cos(angle)];
  });
}

function seat() {
  const cushion = turned(
    [
      [0.28, 0],
      [0.308, 0.004, 0.02],
      [0.312, 0.07, 0.05],
      [0.304, 0.135, 0.03],
      [0.17, 0.158, 0.09],
      [0, 0.158],
    ],
    64,
  );
  const piping = (radius, y) =>
    withUvs(place(unwrap(torus(radius, 0.0045, 8, 64)), { at: [0, y, 0] }), ([u, v]) => [
      u * 20,
      v / 3,
    ]);
  const cloth = withUvs(cushion, (_, [x, y, z]) =>
    [x, z].map((value) => value * 10 * (1 + 3 * (0.158 - y))),
  );
  return place(join(cloth, piping(0.298, 0.128), piping(0.304, 0.012)), { at: [0, DECK, 0.03] });
}

async function createFabrics(file) {
  const nap = file.texture(
    'Nap',
    await normalMap(
      256,
      256,
      (u, v) => 0.7 * noise(u, v, 64, 64, 2) + 0.8 * noise(u, v, 8, 8, 2),
      'jpeg',
    ),
  );
  return FABRICS.map(([, name, color, sheenColor]) => {
    const sheen = file
      .extension(KHRMaterialsSheen)
      .createSheen()
      .setSheenColorFactor(linear(sheenColor))
      .setSheenRoughnessFactor(0.45);
    return file
      .material(name, color, 0.85)
      .setNormalTexture(nap)
      .setExtension(sheen.extensionName, sheen);
  });
}

/** The grain runs along u. */
function walnut(u, v) {
  const rings = 0.5 + 0.5 * Math.sin(TAU * (v * 7 + 2.2 * noise(u, v, 3, 4, 3)));
  return mix([66, 40, 25], [128, 86, 54], 0.4 * rings + 0.6 * noise(u, v, 6, 96, 2));
}

export async function chair() {
  const file = new ModelFile('Chair');
  const fabrics = await createFabrics(file);
  const wood = file
    .material('Walnut', '#ffffff', 0.42)
    .setBaseColorTexture(file.texture('Walnut', await paint(512, 256, walnut)));
  const brass = file.material('Brass', '#e3bd74', 0.26, 1);

  const extension = file.extension(KHRMaterialsVariants);
  const variants = FABRICS.map(([name]) => extension.createVariant(name));
  const upholstered = (name, shape) => {
    const list = extension.createMappingList();
    fabrics.forEach((fabric, i) =>
      list.addMapping(extension.createMapping().setMaterial(fabric).addVariant(variants[i])),
    );
    return file.mesh(
      name,
      file.primitive(shape, fabrics[0]).setExtension(list.extensionName, list),
    );
  };

  const root = file.node(file.scene, 'Chair');
  file.node(root, 'Seat', { mesh: upholstered('Seat', seat()) });
  file.node(root, 'Back', { mesh: upholstered('Back', join(...times(PETALS, petal))) });
  const deck = turned(
    [
      [0, -0.045],
      [0.325, -0.045, 0.02],
      [0.348, 0, 0.008],
      [0, 0],
    ],
    72,
  );
  const mesh = file.part(
    'Frame',
    withUvs(deck, (_, [x, y, z]) => [x * 1.2, z * 1.2 + y * 6]),
    wood,
  );
  const frame = file.node(root, 'Frame', { mesh, at: [0, DECK, 0.004] });

  const splay = 13;
  const length = (DECK - 0.03) / Math.cos((splay * TAU) / 360) - 0.001;
  const shaft = turned(
    [
      [0.0135, 0.05 - length],
      [0.025, -0.06, 0.05],
      [0.023, 0],
    ],
    20,
  );
  const ferrule = turned(
    [
      [0, -length],
      [0.011, -length, 0.006],
      [0.0146, 0.055 - length],
    ],
    20,
    3,
  );
  const leg = file.mesh(
    'Leg',
    file.primitive(
      withUvs(shaft, ([u], [, y]) => [y * 1.5, u]),
      wood,
    ),
    file.primitive(ferrule, brass),
  );
  ['front left', 'back left', 'back right', 'front right'].forEach((name, i) => {
    const angle = (i + 0.5) * (TAU / 4);
    const at = [0.265 * Math.sin(angle), -0.03, 0.265 * Math.cos(angle)];
    file.node(frame, `Leg ${name}`, { mesh: leg, at, turn: [-splay, 45 + i * 90, 0] });
  });
  return file.toGlb();
}
