// A small glTF that uses most of what the reader knows.

export function gltfSeed() {
  const chunks = [];
  const bufferViews = [];
  const accessors = [];
  const view = (array, fields) => {
    const byteOffset = Buffer.concat(chunks).length;
    chunks.push(Buffer.from(array.buffer), Buffer.alloc(-array.byteLength & 3));
    return bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength, ...fields }) - 1;
  };
  const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
  const COMPONENTS = { Uint8Array: 5121, Uint16Array: 5123, Float32Array: 5126 };
  const accessor = (type, array, fields) => {
    const componentType = COMPONENTS[array.constructor.name];
    return (
      accessors.push({
        bufferView: view(array),
        type,
        componentType,
        count: array.length / SIZES[type],
        ...fields,
      }) - 1
    );
  };
  const floats = (type, values, fields) => accessor(type, Float32Array.from(values.flat()), fields);
  const four = (value) => Array(4).fill(value).flat();
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

  const POSITION = floats('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1], {
    min: [0, 0, 0],
    max: [1, 1, 1],
  });
  const interleaved = view(
    Float32Array.from([0, 1, 2, 3].flatMap((i) => [0, 0, 1, i % 2, i >> 1])),
    { byteStride: 20 },
  );
  const strided = (type, byteOffset) =>
    accessors.push({ bufferView: interleaved, byteOffset, type, componentType: 5126, count: 4 }) -
    1;
  const sparse = {
    count: 1,
    indices: { bufferView: view(Uint8Array.of(2)), componentType: 5121 },
    values: { bufferView: view(Float32Array.of(0, 1, 0)) },
  };
  const skinned = {
    attributes: {
      POSITION,
      NORMAL: strided('VEC3', 0),
      TEXCOORD_0: strided('VEC2', 12),
      COLOR_0: accessor('VEC4', Uint8Array.from(four([255, 128, 0, 255])), { normalized: true }),
      JOINTS_0: accessor('VEC4', Uint8Array.from(four([0, 1, 0, 0]))),
      WEIGHTS_0: floats('VEC4', four([0.5, 0.5, 0, 0])),
    },
    indices: accessor('SCALAR', Uint16Array.of(0, 1, 2, 2, 1, 3)),
    targets: [
      { POSITION: accessors.push({ type: 'VEC3', componentType: 5126, count: 4, sparse }) - 1 },
    ],
    material: 0,
    extensions: { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } },
  };

  const input = floats('SCALAR', [0, 1], { min: [0], max: [1] });
  const scalars = floats('SCALAR', [0.25, 1]);
  const vectors = floats('VEC3', [1, 1, 1, 2, 2, 2]);
  const turns = floats('VEC4', [0, 0, 0, 1, 0, 1, 0, 0]);
  const pointer = (path) => ({
    path: 'pointer',
    extensions: { KHR_animation_pointer: { pointer: path } },
  });
  const clip = (name, tracks) => ({
    name,
    channels: tracks.map(([target], sampler) => ({ sampler, target })),
    samplers: tracks.map(([, output, interpolation]) => ({ input, output, interpolation })),
  });
  const transform = {
    KHR_texture_transform: { offset: [0, 1], scale: [2, 2], rotation: 1, texCoord: 0 },
  };
  const png = Buffer.from(
    '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0crc!\0\0\0\0IDAT',
    'latin1',
  );

  const json = {
    asset: { version: '2.0', extensions: { KHR_xmp_json_ld: { packet: 0 } } },
    extensions: {
      KHR_lights_punctual: {
        lights: [{ type: 'spot', range: 5, color: [1, 1, 1], spot: { outerConeAngle: 0.5 } }],
      },
      KHR_materials_variants: { variants: [{ name: 'other' }] },
      KHR_xmp_json_ld: { packets: [{ 'dc:title': 'Seed' }] },
    },
    scene: 0,
    scenes: [{ nodes: [0, 1, 3] }, { name: 'bare', nodes: [0] }],
    nodes: [
      { name: 'body', mesh: 0, skin: 0 },
      {
        children: [2],
        translation: [0, 1, 0],
        camera: 0,
        extensions: { KHR_node_visibility: { visible: true } },
      },
      {
        rotation: [0, 0, 0, 1],
        scale: [1, 2, 1],
        camera: 1,
        extensions: { KHR_lights_punctual: { light: 0 } },
      },
      {
        mesh: 1,
        matrix: identity,
        extensions: {
          EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: vectors, ROTATION: turns } },
        },
      },
    ],
    meshes: [
      { primitives: [skinned], weights: [0.5], extras: { targetNames: ['lift'] } },
      { primitives: [0, 2, 5, 6].map((mode) => ({ attributes: { POSITION }, mode })) },
    ],
    skins: [{ joints: [1, 2], inverseBindMatrices: floats('MAT4', [identity, identity]) }],
    cameras: [
      { type: 'perspective', perspective: { yfov: 1, znear: 0.1 } },
      { type: 'orthographic', orthographic: { xmag: 1, ymag: 1, znear: 0, zfar: 9 } },
    ],
    materials: [
      {
        pbrMetallicRoughness: {
          baseColorFactor: [1, 0, 0, 1],
          baseColorTexture: { index: 0, extensions: transform },
        },
        normalTexture: { index: 0, scale: 2 },
        alphaMode: 'MASK',
        extensions: { KHR_materials_clearcoat: { clearcoatFactor: 1 } },
      },
      {
        extensions: {
          KHR_materials_pbrSpecularGlossiness: { diffuseFactor: [1, 1, 1, 1] },
          KHR_materials_unlit: {},
        },
      },
    ],
    textures: [{ source: 0, sampler: 0, extensions: { EXT_texture_webp: { source: 1 } } }],
    samplers: [{ magFilter: 9728, minFilter: 9987, wrapS: 33071 }],
    images: [
      { bufferView: view(new Uint8Array(png)), mimeType: 'image/png' },
      { uri: `data:image/png;base64,${png.toString('base64')}` },
    ],
    animations: [
      clip('move', [
        [{ node: 1, path: 'translation' }, floats('VEC3', Array(18).fill(1)), 'CUBICSPLINE'],
        [{ node: 2, path: 'rotation' }, turns],
        [{ node: 0, path: 'weights' }, scalars, 'STEP'],
      ]),
      clip('point', [
        [pointer('/nodes/0/weights/0'), scalars],
        [
          pointer('/nodes/1/extensions/KHR_node_visibility/visible'),
          accessor('SCALAR', Uint8Array.of(1, 0)),
          'STEP',
        ],
        [pointer('/materials/0/emissiveFactor'), vectors],
        [
          pointer(
            '/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation',
          ),
          scalars,
        ],
        [pointer('/extensions/KHR_lights_punctual/lights/0/intensity'), scalars],
        [pointer('/cameras/0/perspective/yfov'), scalars],
      ]),
    ],
    accessors,
    bufferViews,
  };
  json.extensionsUsed = [...new Set(JSON.stringify(json).match(/\b(KHR|EXT)_\w+/g))];
  const bin = Buffer.concat(chunks);
  const withBuffer = (uri) =>
    JSON.stringify({ ...json, buffers: [{ byteLength: bin.length, uri }] });

  const text = withBuffer();
  const padded = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const glb = Buffer.concat([
    Buffer.from('glTF'),
    words(2, 28 + padded.length + bin.length, padded.length),
    Buffer.from('JSON'),
    padded,
    words(bin.length),
    Buffer.from('BIN\0'),
    bin,
  ]);
  return { glb, gltf: Buffer.from(withBuffer('seed.bin')), bin };
}
