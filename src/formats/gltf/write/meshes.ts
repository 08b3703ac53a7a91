import type { Sliced } from '../../../base/sliced.js';
import { VERTEX_ATTRIBUTES, type AttributeName } from '../../../geometry/attributes.js';
import { indicesOf } from '../../../geometry/indices.js';
import { vertexCountOf, type Mesh, type MorphTarget } from '../../../geometry/mesh.js';
import { withTangents } from '../../../geometry/mikktspace.js';
import { encodingsOf, type IntegerEncoding } from '../../../geometry/quantization.js';
import type { Material } from '../../../scene/material.js';
import type { MeshData, PartData } from '../../../scene/model-data.js';
import { SEMANTICS } from '../primitive-plan.js';
import { asObject, type Json } from '../schema.js';
import type { GltfDocument, Numbers } from './document.js';
import { fractions, influenceSets, unitVectors } from './valid-values.js';

type Encodings = ReturnType<typeof encodingsOf>;

/** Where an attribute cannot be of every kind. */
const INTEGER_KINDS: { [Name in AttributeName]?: RegExp } = {
  normal: /snorm/,
  tangent: /snorm/,
  color: /unorm/,
};
const MODES: { [Name in Mesh['topology']]?: number } = { points: 0, lines: 1 };
/** As an index of 16 bits, it restarts a strip. */
const RESTART = 0xffff;

function zerosOf(document: GltfDocument, length: number): Float32Array {
  return document.once('zeros', length, () => new Float32Array(length));
}

/** Maps may read sets that the mesh lacks, and glTF numbers the sets without gaps. */
function withUvSets(document: GltfDocument, mesh: Mesh, materials: Material[]): Mesh {
  const read = materials.flatMap(({ textures }) => Object.values(textures).map((map) => map.uvSet));
  const attributes = { ...mesh.attributes };
  let wanted = false;
  for (const name of ['uv3', 'uv2', 'uv1', 'uv0'] as const) {
    wanted ||= !!attributes[name] || read.includes(+name[2]);
    if (wanted) attributes[name] ??= zerosOf(document, vertexCountOf(mesh) * 2);
  }
  return { ...mesh, attributes };
}

/** Other viewers make up tangents only for a normal map. */
function* withNeededTangents(mesh: Mesh, materials: Material[]): Sliced<Mesh> {
  const needy = materials.find(
    ({ textures, anisotropy, anisotropyRotation }) =>
      !textures.normal &&
      (textures.clearcoatNormal || textures.anisotropy || anisotropy || anisotropyRotation),
  );
  if (!needy || mesh.attributes.tangent) return mesh;
  const { uv0 = new Float32Array(vertexCountOf(mesh) * 2) } = mesh.attributes;
  const uvSet = (needy.textures.clearcoatNormal ?? needy.textures.anisotropy)?.uvSet ?? 0;
  return yield* withTangents({ ...mesh, attributes: { ...mesh.attributes, uv0 } }, uvSet);
}

function validValues(name: AttributeName, values: Float32Array): Float32Array {
  if (name === 'color') return fractions(values);
  const isDirection = name === 'normal' || name === 'tangent';
  return isDirection ? unitVectors(values, VERTEX_ATTRIBUTES[name].components) : values;
}

/** Values that came as integers go back to those, where glTF allows their kind. */
function addAttribute(
  document: GltfDocument,
  name: AttributeName,
  given: Float32Array,
  encoding?: IntegerEncoding,
): number {
  const values = validValues(name, given);
  const { components } = VERTEX_ATTRIBUTES[name];
  const options = { use: 'vertices', ranged: name === 'position' } as const;
  if (!encoding || !(INTEGER_KINDS[name] ?? /norm|int/).test(encoding.kind)) {
    return document.addAccessor(values, components, options);
  }
  if (!/^(color|uv)/.test(name) || !encoding.kind.startsWith('unorm')) {
    document.require('KHR_mesh_quantization');
  }
  const [integers, fill] = encoding.encode(values);
  fill(integers.byteLength);
  return document.addAccessor(integers as Numbers, components, { ...options, encoding });
}

function* writeAttributes(document: GltfDocument, mesh: Mesh, encodings: Encodings): Sliced<Json> {
  const json: Json = {};
  for (const { name, own } of SEMANTICS) {
    const values = mesh.attributes[name];
    if (!values || (name === 'tangent' && !mesh.attributes.normal)) continue;
    json[own] = document.once(name, values, () =>
      addAttribute(document, name, values, encodings[name]),
    );
    yield;
  }
  return json;
}

/** Every primitive has all of its mesh's targets, and none may be empty. */
function writeTarget(
  document: GltfDocument,
  mesh: Mesh,
  attributes: Json,
  target: MorphTarget = {},
): Json {
  const json: Json = {};
  const isEmpty = !SEMANTICS.some(({ name, own }) => target[name] && own in attributes);
  if (isEmpty) target = { position: zerosOf(document, mesh.attributes.position.length) };
  for (const { name, own } of SEMANTICS) {
    const offsets = target[name];
    if (!offsets || !(own in attributes)) continue;
    const options = { use: 'vertices', ranged: name === 'position' } as const;
    json[own] = document.once(`offsets of ${name}`, offsets, () =>
      document.addAccessor(offsets, offsets.length / vertexCountOf(mesh), options),
    );
  }
  return json;
}

function writeInfluences(document: GltfDocument, { influences }: Mesh): Json {
  return document.once('influences', influences, () => {
    const json: Json = {};
    influenceSets(influences!).forEach(({ joints, weights }, set) => {
      json[`JOINTS_${set}`] = document.addAccessor(joints, 4, { use: 'vertices' });
      json[`WEIGHTS_${set}`] = document.addAccessor(weights, 4, { use: 'vertices' });
    });
    return json;
  });
}

function writeIndices(document: GltfDocument, mesh: Mesh): number | undefined {
  if (!mesh.indices && !document.options.forceIndices) return undefined;
  const indices = indicesOf(mesh);
  return document.once('indices', indices, () => {
    const widen = indices instanceof Uint16Array && vertexCountOf(mesh) > RESTART;
    return document.addAccessor(widen ? new Uint32Array(indices) : indices, 1, { use: 'indices' });
  });
}

function* writePrimitive(
  document: GltfDocument,
  part: PartData,
  targetCount: number,
  skinned: boolean,
): Sliced<Json> {
  const { material, variantMaterials = new Map<number, number>() } = part;
  const materials = [material, ...variantMaterials.values()].map(
    (at) => document.data.materials[at],
  );
  const mesh = yield* withNeededTangents(withUvSets(document, part.mesh, materials), materials);
  const attributes = yield* writeAttributes(document, mesh, encodingsOf(part.mesh));
  const json: Json = {
    attributes: { ...attributes, ...(skinned && writeInfluences(document, mesh)) },
    indices: writeIndices(document, mesh),
    mode: MODES[mesh.topology],
    material,
  };
  const targets: Json[] = [];
  while (targets.length < targetCount) {
    targets.push(writeTarget(document, mesh, attributes, mesh.morphTargets?.[targets.length]));
    yield;
  }
  if (targetCount > 0) json.targets = targets;
  if (variantMaterials.size > 0) {
    const mappings = [...new Set(variantMaterials.values())].map((mapped) => ({
      material: mapped,
      variants: [...variantMaterials.keys()].filter((at) => variantMaterials.get(at) === mapped),
    }));
    document.extend(json, 'KHR_materials_variants', { mappings });
  }
  return json;
}

/** Returns its index. */
export function* writeMesh(
  document: GltfDocument,
  mesh: MeshData,
  skinned: boolean,
): Sliced<number> {
  const { parts, morphNames } = mesh;
  const primitives: Json[] = [];
  for (const part of parts) {
    primitives.push(yield* writePrimitive(document, part, morphNames.length, skinned));
  }
  const json = document.describe({ primitives }, mesh);
  if (morphNames.some((name, at) => name !== `${at}`)) {
    json.extras = { ...asObject(json.extras), targetNames: morphNames };
  }
  return document.add('meshes', json);
}
