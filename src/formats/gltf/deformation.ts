import { inBlocks, type Sliced } from '../../base/sliced.js';
import { VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import {
  vertexCountOf,
  type Influences,
  type Mesh,
  type MorphTarget,
} from '../../geometry/mesh.js';
import { accessorAt, readAccessor, UNSIGNED_SHORT } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { Geometry } from './meshes.js';
import { semanticOf, SEMANTICS, type PrimitivePlan } from './primitive-plan.js';
import { readVertexValues } from './primitive.js';
import { isAbsent } from './schema.js';

const JOINTS = { Type: Uint16Array, componentType: UNSIGNED_SHORT, size: 4 };
/** Four weights of 8 bits each can miss 1 by this much through rounding alone. */
const ROUNDING = 0.01;

function* readMorphTargets(file: GltfFile, plan: PrimitivePlan, mesh: Mesh): Sliced<MorphTarget[]> {
  const targets: MorphTarget[] = [];
  for (const json of plan.targets) {
    const target: MorphTarget = {};
    for (const { name, own } of SEMANTICS) {
      const semantic = mesh.attributes[name] && semanticOf(plan, name, own);
      if (!semantic || isAbsent(json[semantic])) continue;
      const size = name === 'tangent' ? 3 : VERTEX_ATTRIBUTES[name].components;
      const place = `${plan.place}.targets[${targets.length}].${semantic}`;
      const values = yield* readVertexValues(
        file,
        json[semantic],
        vertexCountOf(mesh),
        size,
        place,
      );
      if (values) target[name] = values;
    }
    targets.push(target);
    yield;
  }
  return targets;
}

/** Makes each vertex's weights sum to 1, and clears the joints that have none. */
function* tidyWeights(
  file: GltfFile,
  { perVertex, joints, weights }: Influences,
  place: string,
): Sliced {
  let untidy = false;
  yield* inBlocks(weights.length / perVertex, (start, end) => {
    for (let first = start * perVertex; first < end * perVertex; first += perVertex) {
      let sum = 0;
      for (let i = first; i < first + perVertex; i++) sum += weights[i] = Math.max(weights[i], 0);
      if (Math.abs(sum - 1) > ROUNDING) untidy = true;
      if (sum === 0) weights[first] = sum = 1;
      for (let i = first; i < first + perVertex; i++) {
        weights[i] /= sum;
        if (weights[i] === 0) joints[i] = 0;
      }
    }
  });
  if (untidy) file.repaired(place, 'its skin weights do not sum to 1');
}

/** `sets` holds the accessors of each JOINTS_n and WEIGHTS_n. */
function* readInfluences(
  file: GltfFile,
  sets: unknown[][],
  vertexCount: number,
  place: string,
): Sliced<Influences | undefined> {
  const perVertex = sets.length * 4;
  file.context.reserve(vertexCount * perVertex * 6, place);
  const joints = new Uint16Array(vertexCount * perVertex);
  const weights = new Float32Array(joints.length);
  for (const [set, [jointsIndex, weightsIndex]] of sets.entries()) {
    const accessor = accessorAt(file, jointsIndex, `${place}.attributes.JOINTS_${set}`);
    const at = `${place}.attributes.WEIGHTS_${set}`;
    const setWeights = yield* readVertexValues(file, weightsIndex, vertexCount, 4, at, {
      fractions: true,
    });
    if (accessor.count < vertexCount) file.leftOut(place, 'it has fewer joints than positions');
    if (!setWeights || accessor.count < vertexCount) return undefined;
    const setJoints = yield* readAccessor<Uint16Array>(file, accessor, JOINTS);
    yield* inBlocks(vertexCount * 4, (start, end) => {
      for (let i = start; i < end; i++) {
        const to = (i >> 2) * perVertex + set * 4 + (i & 3);
        joints[to] = setJoints[i];
        weights[to] = setWeights[i];
      }
    });
  }
  const influences = { perVertex, joints, weights };
  yield* tidyWeights(file, influences, place);
  return influences;
}

/** Gives meshes their morph targets and skin influences. */
export function* readDeformation(file: GltfFile, geometries: Geometry[]): Sliced {
  const known = new Map<string, Influences | undefined>();
  for (const { plan, mesh } of geometries) {
    if (!mesh) continue;
    if (plan.targets.length > 0) mesh.morphTargets = yield* readMorphTargets(file, plan, mesh);
    const sets: unknown[][] = [];
    for (let set = 0; file.list('skins').length > 0; set++) {
      const pair = [plan.attributes[`JOINTS_${set}`], plan.attributes[`WEIGHTS_${set}`]];
      if (pair.some(isAbsent)) break;
      sets.push(pair);
    }
    if (sets.length === 0) continue;
    const key = JSON.stringify([vertexCountOf(mesh), sets]);
    if (!known.has(key))
      known.set(key, yield* readInfluences(file, sets, vertexCountOf(mesh), plan.place));
    mesh.influences = known.get(key);
    yield;
  }
}
