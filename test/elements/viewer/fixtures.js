// Small glTF documents built in code, for Node and the browser alike.

function cube() {
  const positions = [];
  const normals = [];
  for (const axis of [0, 1, 2]) {
    for (const side of [-1, 1]) {
      const place = (along, u, v) => [along, u, v].map((_, i, all) => all[(i + 3 - axis) % 3]);
      for (const corner of [0, 1, 2, 0, 2, 3]) {
        const u = corner === 1 || corner === 2 ? 0.5 : -0.5;
        const v = corner >= 2 ? 0.5 : -0.5;
        positions.push(...place(side / 2, u * side, v));
        normals.push(...place(side, 0, 0));
      }
    }
  }
  return { positions, normals };
}

const paint = (name, color) => ({
  name,
  pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0, roughnessFactor: 1 },
});

/**
 * Red blocks, each given as the fields of its node. `rich` adds the variants Red and Blue, the
 * clips Rise (1 s) and Grow (2 s) on the first block, two cameras and a second scene.
 */
export function blocks(nodes = [{}], { rich = false, ...overrides } = {}) {
  const { positions, normals } = cube();
  const arrays = [
    [positions, 'VEC3', { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] }],
    [normals, 'VEC3'],
    [[0, 1], 'SCALAR', { min: [0], max: [1] }],
    [[0, 0, 0, 0, 1, 0], 'VEC3'],
    [[0, 2], 'SCALAR', { min: [0], max: [2] }],
    [[1, 1, 1, 2, 2, 2], 'VEC3'],
  ];
  const bytes = new Uint8Array(new Float32Array(arrays.flatMap(([values]) => values)).buffer);
  let offset = 0;
  const primitive = { attributes: { POSITION: 0, NORMAL: 1 }, material: 0 };
  const gltf = {
    asset: { version: '2.0' },
    buffers: [
      {
        byteLength: bytes.length,
        uri: `data:application/octet-stream;base64,${btoa(String.fromCharCode(...bytes))}`,
      },
    ],
    bufferViews: arrays.map(([{ length }]) => {
      offset += 4 * length;
      return { buffer: 0, byteOffset: offset - 4 * length, byteLength: 4 * length };
    }),
    accessors: arrays.map(([{ length }, type, range], bufferView) => {
      return {
        bufferView,
        type,
        componentType: 5126,
        count: length / (type === 'VEC3' ? 3 : 1),
        ...range,
      };
    }),
    materials: [paint('Red', [0.8, 0.02, 0.02]), paint('Blue', [0.02, 0.02, 0.8])],
    meshes: [{ primitives: [primitive] }],
    nodes: nodes.map((node, index) => ({ name: `Block${index}`, mesh: 0, ...node })),
    scenes: [{ name: 'Main', nodes: [...nodes.keys()] }],
    scene: 0,
  };
  if (rich) enrich(gltf, primitive);
  return JSON.stringify({ ...gltf, ...overrides });
}

function enrich(gltf, primitive) {
  const clip = (name, input, path) => ({
    name,
    samplers: [{ input, output: input + 1 }],
    channels: [{ sampler: 0, target: { node: 0, path } }],
  });
  gltf.animations = [clip('Rise', 2, 'translation'), clip('Grow', 4, 'scale')];
  gltf.extensionsUsed = ['KHR_materials_variants'];
  gltf.extensions = { KHR_materials_variants: { variants: [{ name: 'Red' }, { name: 'Blue' }] } };
  const mappings = [0, 1].map((material) => ({ material, variants: [material] }));
  primitive.extensions = { KHR_materials_variants: { mappings } };
  gltf.cameras = [
    { name: 'Front', type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 0.1 } },
    {
      name: 'Plan',
      type: 'orthographic',
      orthographic: { xmag: 2, ymag: 2, znear: 0.1, zfar: 20 },
    },
  ];
  const first = gltf.nodes.length;
  gltf.nodes.push(
    { camera: 0, translation: [0, 0, 1.5] },
    { camera: 1, translation: [0, 5, 0], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
    { name: 'Tower', mesh: 0, scale: [1, 3, 1] },
  );
  gltf.scenes[0].nodes.push(first, first + 1);
  gltf.scenes.push({ name: 'Other', nodes: [first + 2] });
}

/** A Radiance panorama of one colour, whose channels are from 0 to 1. */
export function plainPanorama(color) {
  const header = new TextEncoder().encode('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n');
  const pixel = [...color.map((channel) => Math.round(channel * 128)), 129];
  return new Uint8Array([...header, ...Array(8).fill(pixel).flat()]);
}
