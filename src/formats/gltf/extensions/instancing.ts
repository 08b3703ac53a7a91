import { mat4, quat } from 'gl-matrix';
import { inBlocks, type Sliced } from '../../../base/sliced.js';
import { identityMatrix } from '../../../base/vectors.js';
import { accessorAt, type Accessor } from '../accessors.js';
import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { BYTES_PER_DRAW } from '../nodes.js';
import { asList, asObject, extensionOf, isAbsent } from '../schema.js';

interface Instancing {
  node: number;
  count: number;
  /** Translation, rotation and scale. */
  accessors: (Accessor | undefined)[];
}

function* instancingsOf(file: GltfFile): Generator<Instancing> {
  for (const [node, json] of file.list('nodes').entries()) {
    const extension = extensionOf(json, 'EXT_mesh_gpu_instancing');
    if (!extension || isAbsent(json.mesh)) continue;
    const attributes = asObject(extension.attributes);
    const place = `nodes[${node}].EXT_mesh_gpu_instancing`;
    const accessorOf = (name: string): Accessor | undefined =>
      isAbsent(attributes[name]) ? undefined : accessorAt(file, attributes[name], place);
    const accessors = ['TRANSLATION', 'ROTATION', 'SCALE'].map(accessorOf);
    const counts = accessors.flatMap((accessor) => accessor?.count ?? []);
    if (new Set(counts).size > 1) file.repaired(place, 'its attributes differ in count');
    // With only attributes of its own, every copy is in the same place.
    if (counts.length > 0) yield { node, count: Math.min(...counts), accessors };
  }
}

function* readMatrices(file: GltfFile, { count, accessors }: Instancing): Sliced<Float32Array> {
  const [translations, rotations, scales] = [
    accessors[0] && (yield* file.read.floats(accessors[0], 3)),
    accessors[1] && (yield* file.read.floats(accessors[1], 4, { fractions: true })),
    accessors[2] && (yield* file.read.floats(accessors[2], 3, { fill: 1 })),
  ];
  const matrices = new Float32Array(count * 16);
  const matrix = identityMatrix();
  const translation = new Float32Array(3);
  const rotation = Float32Array.of(0, 0, 0, 1);
  const scale = Float32Array.of(1, 1, 1);
  yield* inBlocks(count, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let axis = 0; axis < 3; axis++) {
        if (translations) translation[axis] = translations[i * 3 + axis];
        if (scales) scale[axis] = scales[i * 3 + axis];
      }
      for (let part = 0; rotations && part < 4; part++) rotation[part] = rotations[i * 4 + part];
      quat.normalize(rotation, rotation);
      matrices.set(mat4.fromRotationTranslationScale(matrix, rotation, translation, scale), i * 16);
    }
  });
  return matrices;
}

export default {
  /** Each copy of each primitive is counted, even where nodes share the accessors. */
  start(file) {
    for (const { node, count } of instancingsOf(file)) {
      const place = `nodes[${node}]`;
      const mesh = file.list('meshes')[file.index('meshes', file.list('nodes')[node].mesh, place)];
      file.context.reserve(
        count * Math.max(1, asList(mesh.primitives).length) * BYTES_PER_DRAW,
        place,
      );
    }
  },
  *finish(file, { nodes }) {
    const known = new Map<string, Float32Array>();
    for (const instancing of instancingsOf(file)) {
      const node = nodes[instancing.node];
      const key = instancing.accessors.map((accessor) => accessor?.place).join();
      if (!known.has(key)) known.set(key, yield* readMatrices(file, instancing));
      if (instancing.count > 0) node.instances = known.get(key);
      else delete node.mesh;
      yield;
    }
  },
} satisfies GltfExtension;
