import { vec3 } from 'gl-matrix';
import { type Matrix, mirrors, type Vec3 } from '../../base/vectors.js';
import { ATTRIBUTE_NAMES, VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import { boundsOfPositions } from '../../geometry/bounds.js';
import {
  allocateIndices,
  type Attributes,
  cornerCountOf,
  type Mesh,
  vertexCountOf,
} from '../../geometry/mesh.js';

function transform(
  values: Float32Array,
  stride: number,
  [x, y, z]: Vec3[],
  offset: Vec3 = [0, 0, 0],
): void {
  for (let i = 0; i < values.length; i += stride) {
    const a = values[i];
    const b = values[i + 1];
    const c = values[i + 2];
    for (let axis = 0; axis < 3; axis++)
      values[i + axis] = x[axis] * a + y[axis] * b + z[axis] * c + offset[axis];
  }
}

/** Moves vertices in place. The shader normalises their directions. */
function place({ position, normal, tangent }: Attributes, m: Matrix): void {
  const [x, y, z, offset] = [0, 4, 8, 12].map((at) => m.slice(at, at + 3) as Vec3);
  const handedness = mirrors(m) ? -1 : 1;
  transform(position, 3, [x, y, z], offset);
  if (tangent) transform(tangent, 4, [x, y, z]);
  for (let i = 3; tangent && i < tangent.length; i += 4) tangent[i] *= handedness;
  // Cofactors turn normals as the inverse transpose does, and exist for a flattened part too.
  const cofactors = [
    [y, z],
    [z, x],
    [x, y],
  ].map(([a, b]) => vec3.cross([0, 0, 0], a, b));
  const scale = handedness / (Math.max(...cofactors.map(vec3.length)) || 1);
  if (normal)
    transform(
      normal,
      3,
      cofactors.map((axis) => vec3.scale(axis, axis, scale) as Vec3),
    );
}

/** One mesh from triangle meshes that have the same attributes, each where its matrix puts it. */
export function bake(meshes: Mesh[], matrixOf: (index: number) => Matrix): Mesh {
  const [first] = meshes;
  const vertexCount = meshes.reduce((sum, mesh) => sum + vertexCountOf(mesh), 0);
  const names = ATTRIBUTE_NAMES.filter((name) => first.attributes[name]);
  const attributes = {} as Attributes;
  for (const name of names)
    attributes[name] = new Float32Array(vertexCount * VERTEX_ATTRIBUTES[name].components);
  const indices = allocateIndices(
    meshes.reduce((sum, mesh) => sum + cornerCountOf(mesh), 0),
    vertexCount,
  );
  let [firstVertex, corner] = [0, 0];
  meshes.forEach((mesh, index) => {
    const own = {} as Attributes;
    for (const name of names) {
      const values = mesh.attributes[name]!;
      const start = firstVertex * VERTEX_ATTRIBUTES[name].components;
      (own[name] = attributes[name]!.subarray(start, start + values.length)).set(values);
    }
    const matrix = matrixOf(index);
    place(own, matrix);
    const reversed = mirrors(matrix);
    for (let i = 0, count = cornerCountOf(mesh); i < count; i++) {
      const from = reversed ? i + 2 - 2 * (i % 3) : i;
      indices[corner++] = firstVertex + (mesh.indices?.[from] ?? from);
    }
    firstVertex += vertexCountOf(mesh);
  });
  const bounds = boundsOfPositions(attributes.position);
  return { topology: first.topology, attributes, indices, bounds, oneSided: first.oneSided };
}
