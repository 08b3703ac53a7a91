import { PNG } from 'pngjs';
import { GlbWriter } from '../../../bench/scenes/glb-writer.mjs';
import { roughBall } from '../../geometry/rough-ball.js';
import { blocks } from '../viewer/fixtures.js';

/** A square plate of 40 x 40 x 5 mm that faces +Z, with a hole of 10 mm, as an STL in metres. */
function plate(sides = 24) {
  const ring = (side, z) => {
    const angle = (2 * Math.PI * (side % sides)) / sides;
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const reach = 0.02 / Math.max(Math.abs(x), Math.abs(y));
    return [0.005, reach].map((radius) => [x * radius, y * radius, z]);
  };
  const facets = Array.from({ length: sides }, (_, side) => {
    const [[a, b], [c, d], [e, f], [g, h]] = [0.005, 0].flatMap((z) => [
      ring(side, z),
      ring(side + 1, z),
    ]);
    const quads = [
      [a, b, d, c],
      [e, g, h, f],
      [b, f, h, d],
      [a, c, g, e],
    ];
    return quads.flatMap(([p, q, r, s]) => [
      [p, q, r],
      [p, r, s],
    ]);
  }).flat();
  const facet = (corners) =>
    `facet normal 0 0 0\nouter loop\n${corners.map((at) => `vertex ${at.join(' ')}\n`).join('')}endloop\nendfacet\n`;
  return `solid plate\n${facets.map(facet).join('')}endsolid\n`;
}

/** An upright prism of 48 sides, of radius 1 and height 2, without its ends. */
function drum() {
  const sides = [...Array(48).keys()];
  const points = sides.flatMap((side) =>
    [-1, 1].map(
      (y) => `v ${Math.sin((side * Math.PI) / 24)} ${y} ${Math.cos((side * Math.PI) / 24)}`,
    ),
  );
  const faces = sides.map(
    (side) => `f ${[0, 2, 3, 1].map((at) => ((2 * side + at) % 96) + 1).join(' ')}`,
  );
  return [...points, ...faces].join('\n');
}

function ballFile(roughness) {
  const glb = new GlbWriter();
  glb.addRoot({
    name: 'Ball',
    mesh: glb.addMesh(roughBall(roughness), glb.addMaterial([0.8, 0.02, 0.02], 1)),
  });
  return glb.toBuffer();
}

/** A block whose image is clear where x is negative, and red elsewhere. */
function leaf(alphaMode) {
  const gltf = JSON.parse(blocks());
  const image = Object.assign(new PNG({ width: 4, height: 1 }), {
    data: Buffer.from([255, 255, 0, 0].flatMap((alpha) => [255, 0, 0, alpha])),
  });
  // A vertex's x and y serve as its UV.
  gltf.bufferViews[0].byteStride = 12;
  gltf.meshes[0].primitives[0].attributes.TEXCOORD_0 =
    gltf.accessors.push({ bufferView: 0, type: 'VEC2', componentType: 5126, count: 36 }) - 1;
  gltf.images = [{ uri: `data:image/png;base64,${PNG.sync.write(image).toString('base64')}` }];
  gltf.textures = [{ source: 0 }];
  gltf.materials[0] = {
    alphaMode,
    pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 },
  };
  return JSON.stringify(gltf);
}

/** A block from one corner to the other. */
const box = (name, min, max) => ({
  name,
  translation: min.map((low, axis) => (low + max[axis]) / 2),
  scale: min.map((low, axis) => max[axis] - low),
});

const stairs = Array.from({ length: 5 }, (_, step) =>
  box(`Step${step}`, [2, 0, -5], [4, 0.18 * (step + 1), -1 - 0.28 * step]),
);

export const CLOSE_ROUTES = {
  '/plate.stl': plate(),
  '/drum.obj': drum(),
  '/wire.obj': 'o Wire\nv -1 0 0\nv 1 0 0\nl 1 2',
  '/boulder.glb': ballFile(0.02),
  '/leaf-MASK.gltf': leaf('MASK'),
  '/leaf-BLEND.gltf': leaf('BLEND'),
  /** More parts than get their lines at once, of which the last hides the rest. */
  '/heap.gltf': blocks([...Array(900).fill({ scale: [0.1, 0.1, 0.1] }), { scale: [1, 1, 1] }]),
  '/cube.gltf': blocks(),
  /** Ten metres wide, with a pin of a millimetre on its face. */
  '/wall.gltf': blocks([
    box('Wall', [-5, -2, -0.5], [5, 2, 0]),
    box('Pin', [2, 1, 0], [2.001, 1.001, 0.0002]),
  ]),
  /** Three blocks that share one mesh and material, the last two in a group. */
  '/row.gltf': blocks(
    [
      { name: 'Left', translation: [-1, 0, 0], extras: { sku: 7 } },
      { name: 'Middle' },
      { name: 'Right', translation: [1, 0, 0] },
      { name: 'Pair', mesh: undefined, children: [1, 2] },
    ],
    { rich: true, scenes: [{ nodes: [0, 3] }], animations: undefined },
  ),
  '/room.gltf': blocks([
    box('Floor', [-5, -0.1, -5], [5, 0, 5]),
    box('Wall', [-5, 0, -5.1], [5, 4, -5]),
    box('Table', [-4, 0.72, -2], [-2, 0.75, -1]),
    ...stairs,
  ]),
};
