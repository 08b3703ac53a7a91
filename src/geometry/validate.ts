import { ATTRIBUTE_NAMES, VERTEX_ATTRIBUTES, type AttributeName } from './attributes.js';
import { boundsOfPositions } from './bounds.js';
import {
  allocateIndices,
  cornerCountOf,
  CORNERS_PER_PRIMITIVE,
  type Attributes,
  type Mesh,
  type Submesh,
  type Topology,
} from './mesh.js';
import { attempt, refuse, type Result } from './result.js';

/** A mesh as code may write it: any arrays of numbers, triangles by default, and no bounds. */
export interface MeshInput extends Pick<Mesh, 'submeshes' | 'influences' | 'morphTargets'> {
  topology?: Topology;
  attributes: { position: ArrayLike<number> } & { [Name in AttributeName]?: ArrayLike<number> };
  indices?: ArrayLike<number>;
}

/** Checks raw arrays and makes a mesh of them. Typed arrays of the right type are not copied. */
export function validateMesh(input: MeshInput): Result<Mesh> {
  return attempt(() => readMesh(input));
}

export function readMesh(input: MeshInput): Mesh {
  if (!input?.attributes) refuse('mesh', input, 'must be a mesh with attributes');
  const { topology = 'triangles', submeshes, influences, morphTargets } = input;
  if (!['triangles', 'lines', 'points'].includes(topology)) {
    refuse('topology', topology, 'must be triangles, lines or points');
  }
  const attributes = readAttributes(input.attributes);
  const vertexCount = attributes.position.length / 3;
  const mesh: Mesh = { topology, attributes, bounds: boundsOfPositions(attributes.position) };
  if (input.indices) mesh.indices = readIndices(input.indices, vertexCount);
  const corners = cornerCountOf(mesh);
  if (corners % CORNERS_PER_PRIMITIVE[topology]) {
    refuse(
      mesh.indices ? 'indices.length' : 'position.length',
      (mesh.indices ?? attributes.position).length,
      `must make whole ${topology}`,
    );
  }
  if (submeshes) mesh.submeshes = readSubmeshes(submeshes, corners, topology);
  if (influences) {
    const { perVertex, joints, weights } = influences;
    const length = vertexCount * perVertex;
    if (!length || joints?.length !== length || weights?.length !== length) {
      refuse('influences', influences, 'must hold perVertex joints and weights for each vertex');
    }
    mesh.influences = influences;
  }
  if (morphTargets) {
    if (!Array.isArray(morphTargets) || !morphTargets.every(Boolean)) {
      refuse('morphTargets', morphTargets, 'must be a list of targets');
    }
    morphTargets.forEach((target, index) => {
      for (const name of ATTRIBUTE_NAMES) {
        const size = name === 'tangent' ? 3 : VERTEX_ATTRIBUTES[name].components;
        if (target[name])
          readFloats(`morphTargets[${index}].${name}`, target[name], size, vertexCount);
      }
    });
    mesh.morphTargets = morphTargets;
  }
  return mesh;
}

function readAttributes(given: MeshInput['attributes']): Attributes {
  const length = given.position?.length;
  if (!length || length % 3)
    refuse('position', given.position, 'must hold 3 numbers for each vertex');
  const attributes = {} as Attributes;
  for (const [name, values] of Object.entries(given) as [AttributeName, ArrayLike<number>][]) {
    if (!ATTRIBUTE_NAMES.includes(name)) {
      refuse('attributes', name, `must be among ${ATTRIBUTE_NAMES.join(', ')}`);
    }
    const size = VERTEX_ATTRIBUTES[name].components;
    if (values) attributes[name] = readFloats(name, values, size, length / 3);
  }
  return attributes;
}

function readFloats(
  field: string,
  values: ArrayLike<number>,
  size: number,
  vertexCount: number,
): Float32Array {
  if (values.length !== size * vertexCount) {
    refuse(
      `${field}.length`,
      values.length,
      `must be ${size * vertexCount}: ${size} for each vertex`,
    );
  }
  const floats = values instanceof Float32Array ? values : Float32Array.from(values);
  for (let i = 0; i < floats.length; i++) {
    if (!Number.isFinite(floats[i])) refuse(`${field}[${i}]`, values[i], 'must be a finite number');
  }
  return floats;
}

function readIndices(given: ArrayLike<number>, vertexCount: number): Mesh['indices'] {
  if (!given.length) refuse('indices', given, 'must be a list that is not empty');
  for (let i = 0; i < given.length; i++) {
    if (!Number.isInteger(given[i]) || given[i] < 0 || given[i] >= vertexCount) {
      refuse(`indices[${i}]`, given[i], `must be a whole number from 0 to ${vertexCount - 1}`);
    }
  }
  if (given instanceof (vertexCount > 0xffff ? Uint32Array : Uint16Array)) return given;
  const indices = allocateIndices(given.length, vertexCount);
  indices.set(given);
  return indices;
}

function readSubmeshes(given: Submesh[], corners: number, topology: Topology): Submesh[] {
  if (!Array.isArray(given)) refuse('submeshes', given, 'must be a list');
  const isWhole = (value: number): boolean =>
    value >= 0 && value % CORNERS_PER_PRIMITIVE[topology] === 0;
  return given.map((submesh, index) => {
    const { start, count } = submesh ?? {};
    if (!isWhole(start) || !isWhole(count) || start + count > corners) {
      refuse(
        `submeshes[${index}]`,
        submesh,
        `must span whole ${topology} within ${corners} indices`,
      );
    }
    return { ...submesh };
  });
}
