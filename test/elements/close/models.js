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
