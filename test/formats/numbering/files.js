// Files that opened in 0.1.0 and that a repair has touched since. Each is its model's name, then
// the files by their paths. In a text, each character stands for one byte.
import { Fixture, pngHeader } from '../gltf/fixture.js';

const POINTS = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 1\nv 2 1 1\n';
/** The second quad mirrors the first's UVs, so tangents split the vertices that they share. */
const UVS = 'vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';
const LEFT = 'f 1/1 2/2 3/3 4/4\n';
const RIGHT = 'f 2/2 5/1 6/4 3/3\n';
const BOTH = LEFT + RIGHT;
const BACK = 'f 4/4 3/3 2/2 1/1\n';
const BUMPY = 'norm n.png\n';
const PLAIN = 'Kd 1 0 0\n';
const [RED, GREEN] = ['\xba\xec\xc9\xab', '\xc2\xcc\xc9\xab'];

function obj(faces, mtl, library = 'a.mtl', at = 'a.mtl') {
  return { 'model.obj': `mtllib ${library}\n${POINTS}${UVS}${faces}`, [at]: mtl };
}

const named = (library, at) => obj(`usemtl m\n${BOTH}`, `newmtl m\n${BUMPY}`, library, at);
const mapped = (statement) => obj(`usemtl m\n${BOTH}`, `newmtl m\n${statement}\n`);
const pair = ([first, second], one, other) =>
  obj(
    `usemtl ${first}\n${LEFT}usemtl ${second}\n${RIGHT}usemtl last\n${BOTH.replace(/ 1\//, ' 5/')}`,
    `newmtl ${second}\n${other}newmtl ${first}\n${one}newmtl last\n${PLAIN}`,
  );

const OBJS = {
  'an MTL where it is named': named('a.mtl'),
  'an MTL on a drive': named('C:\\work\\a.mtl'),
  'an MTL with a dot and a number in its name': named('a.old #2.mtl', 'a.old #2.mtl'),
  "an MTL under the model's name": named('old.mtl', 'model.mtl'),
  'an MTL under its bare name': named('/Users/me/a.mtl'),
  'an MTL with a hash in its name': named('my #best.mtl', 'my #best.mtl'),
  'a map under its bare name': { ...mapped('norm maps/n.png'), 'n.png': pngHeader() },
  'a TGA map': mapped('bump n.tga'),
  'a map whose name starts with a hash': mapped('norm #n.png'),
  'no usemtl': obj(BOTH, `newmtl m\n${BUMPY}`),
  'names that differ in case beyond ASCII': obj(
    `usemtl \xc3\x84\n${BOTH}`,
    `newmtl \xc3\xa4\n${BUMPY}`,
  ),
  'two loose matches': obj(`usemtl a b\n${BOTH}`, `newmtl A_b\n${PLAIN}newmtl a_B\n${BUMPY}`),
  'GBK names, the first bumpy': pair([RED, GREEN], BUMPY, PLAIN),
  'GBK names, the second bumpy': pair([RED, GREEN], PLAIN, BUMPY),
  'hex names, the first bumpy': pair(['C #f00', 'C #0f0'], BUMPY, PLAIN),
  'hex names, the second bumpy': pair(['C #f00', 'C #0f0'], PLAIN, BUMPY),
  'GBK groups': obj(`g ${RED}\n${LEFT}g ${GREEN}\n${RIGHT}g last\n${BOTH}`, ''),
  'back-to-back faces': obj(
    `usemtl m\n${BOTH}usemtl back\n${BACK}g other\n${RIGHT}`,
    `newmtl m\n${BUMPY}newmtl back\n${PLAIN}`,
  ),
  polypaint: obj(`${BOTH}#MRGB ${'ff00ff00'.repeat(6)}\n`, ''),
};

const smoothed = (files) => ({ ...files, 'model.obj': `s 1\n${files['model.obj']}` });

function gltf(material, change = () => {}) {
  const file = new Fixture();
  const floats = (values, type) => file.accessor(Float32Array.from(values), type);
  file.show(
    {
      POSITION: file.positions(POINTS.match(/\d/g).map(Number)),
      NORMAL: floats(Array(6).fill([0, 0, 1]).flat(), 'VEC3'),
      TEXCOORD_0: floats([0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 1], 'VEC2'),
    },
    { indices: file.accessor(Uint16Array.of(0, 1, 2, 0, 2, 3, 1, 4, 5, 1, 5, 2), 'SCALAR') },
  );
  const normalTexture = file.texture({ bufferView: file.view(pngHeader()) });
  file.json.meshes[0].primitives[0].material = file.add('materials', {
    normalTexture,
    ...material,
  });
  change(file);
  return { 'model.glb': file.glb() };
}

const PLY = `ply
format ascii 1.0
comment TextureFile <this>_A.png
element vertex 6
${['x', 'y', 'z'].map((name) => `property float ${name}`).join('\n')}
${['red', 'green', 'blue'].map((name) => `property ushort ${name}`).join('\n')}
element face 2
property list uchar int vertex_indices
property list uchar float texcoord
end_header
${POINTS.replace(/v (.*)/g, '$1 0 255 0')}4 0 1 2 3 8 0 0 1 0 1 1 0 1
4 1 4 5 2 8 1 0 0 0 0 1 1 1
`;

export const FILES = {
  ...OBJS,
  ...Object.fromEntries(
    Object.entries(OBJS).map(([name, files]) => [`${name}, smooth`, smoothed(files)]),
  ),
  'a PLY with <this> and 16-bit colours': { 'model.ply': PLY, 'model_A.png': pngHeader() },
  'a glTF with a constant material and a normal map': gltf({
    extensions: {
      KHR_materials_common: { technique: 'CONSTANT', values: { diffuse: [0, 1, 0, 1] } },
    },
  }),
  'a glTF whose root has a parent': gltf({}, (file) => file.add('nodes', { children: [0] })),
};

/** Serves `files` from `routes`, and gives the model's path. */
export function serve(files, routes) {
  for (const [path, body] of Object.entries(files)) {
    routes.set(`/${path}`, Buffer.from(body, 'latin1'));
  }
  return `/${Object.keys(files)[0]}`;
}

/** A spot for each triangle: "node mesh part vertex vertex vertex: the corners' coordinates". */
export function spotsOf({ nodes, meshes }) {
  return nodes.flatMap(({ mesh }, node) =>
    (meshes[mesh]?.parts ?? []).flatMap(({ mesh: { indices, attributes } }, part) => {
      const corners = [...(indices ?? Array(attributes.position.length / 3).keys())];
      return Array.from({ length: corners.length / 3 }, (_, triangle) => {
        const id = [node, mesh, part, ...corners.slice(triangle * 3, triangle * 3 + 3)];
        return spotAt({ nodes, meshes }, id.join(' '));
      });
    }),
  );
}

/** Where an id leads in a model, written as by `spotsOf`. */
export function spotAt({ nodes, meshes }, id) {
  const [node, , part, ...vertices] = id.split(' ').map(Number);
  const { mesh } = nodes[node];
  const { position } = meshes[mesh].parts[part].mesh.attributes;
  const corners = vertices.map((vertex) => position.subarray(vertex * 3, vertex * 3 + 3).join());
  return `${[node, mesh, part, ...vertices].join(' ')}: ${corners.join(' ')}`;
}
