import { inBlocks, type Sliced } from '../../base/sliced.js';
import { identityMatrix } from '../../base/vectors.js';
import type { Influences } from '../../geometry/mesh.js';
import type { MeshData, SkinData } from '../../scene/model-data.js';
import { accessorAt } from './accessors.js';
import { lasting } from './buffers.js';
import type { GltfExtension } from './extension.js';
import type { GltfFile } from './gltf-file.js';
import { asList, isAbsent, type Json } from './schema.js';

function* readSkin(file: GltfFile, json: Json, place: string): Sliced<SkinData> {
  const joints = asList(json.joints).map((joint) => file.index('nodes', joint, `${place}.joints`));
  if (isAbsent(json.inverseBindMatrices)) {
    file.context.reserve(joints.length * 64, place);
    const inverseBindMatrices = new Float32Array(joints.length * 16);
    const identity = identityMatrix();
    joints.forEach((_, joint) => inverseBindMatrices.set(identity, joint * 16));
    return { joints, inverseBindMatrices };
  }
  const accessor = accessorAt(file, json.inverseBindMatrices, `${place}.inverseBindMatrices`);
  if (accessor.components !== 16 || accessor.count < joints.length) {
    throw file.invalid(
      place,
      `${accessor.place} does not hold a matrix for each of its ${joints.length} joints`,
    );
  }
  const matrices = yield* file.read.floats(accessor, 16);
  return { joints, inverseBindMatrices: lasting(file, matrices.subarray(0, joints.length * 16)) };
}

/** How many joints the mesh's vertices count on. `known` saves looking twice. */
function* jointsNeeded(mesh: MeshData, known: Map<MeshData | Influences, number>): Sliced<number> {
  let most = known.get(mesh);
  if (most !== undefined) return most;
  most = 0;
  for (const { influences } of mesh.parts.map((part) => part.mesh)) {
    if (influences && !known.has(influences)) {
      let highest = 0;
      yield* inBlocks(influences.joints.length, (start, end) => {
        for (let i = start; i < end; i++) highest = Math.max(highest, influences.joints[i]);
      });
      known.set(influences, highest + 1);
    }
    if (influences) most = Math.max(most, known.get(influences)!);
  }
  known.set(mesh, most);
  return most;
}

/** Joints that vertices name but the skin lacks become its first. */
function addMissingJoints(file: GltfFile, skin: SkinData, count: number, place: string): void {
  file.repaired(place, 'its mesh names joints that its skin lacks, which follow the first joint');
  file.context.reserve(count * 64, place);
  const matrices = new Float32Array(count * 16);
  matrices.set(skin.inverseBindMatrices);
  while (skin.joints.length < count) {
    matrices.copyWithin(skin.joints.length * 16, 0, 16);
    skin.joints.push(skin.joints[0]);
  }
  skin.inverseBindMatrices = matrices;
}

export default {
  *finish(file, model) {
    for (const [index, json] of file.list('skins').entries()) {
      model.skins.push(yield* readSkin(file, json, `skins[${index}]`));
      yield;
    }
    const known = new Map<MeshData | Influences, number>();
    for (const [index, json] of file.list('nodes').entries()) {
      const node = model.nodes[index];
      if (isAbsent(json.skin) || node.mesh === undefined) continue;
      const place = `nodes[${index}]`;
      const skinIndex = file.index('skins', json.skin, `${place}.skin`);
      const skin = model.skins[skinIndex];
      const needed = yield* jointsNeeded(model.meshes[node.mesh], known);
      if (needed === 0 || skin.joints.length === 0) {
        file.leftOut(place, 'its skin has no joints or its mesh no weights, so it is not skinned');
        continue;
      }
      if (needed > skin.joints.length) addMissingJoints(file, skin, needed, place);
      // Each skinned node gets joint matrices of its own.
      file.context.reserve(skin.joints.length * 64, place);
      node.skin = skinIndex;
      yield;
    }
  },
} satisfies GltfExtension;
