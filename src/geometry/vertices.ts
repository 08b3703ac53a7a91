import { vec3 } from 'gl-matrix';
import { forEach, type Sliced } from '../base/sliced.js';
import type { Vec3 } from '../base/vectors.js';
import { ATTRIBUTE_NAMES } from './attributes.js';
import { vertexCountOf, type Attributes, type Mesh, type MorphTarget } from './mesh.js';

/** A mesh whose vertex i copies the vertex `sources[i]`. The caller sets its indices. */
export function* selectVertices(mesh: Mesh, sources: ArrayLike<number>): Sliced<Mesh> {
  function* select<Values extends Float32Array | Uint16Array>(values: Values): Sliced<Values> {
    const size = values.length / vertexCountOf(mesh);
    const selected = new (values.constructor as new (length: number) => Values)(
      sources.length * size,
    );
    yield* forEach(sources.length, (vertex) => {
      const start = sources[vertex] * size;
      for (let i = 0; i < size; i++) selected[vertex * size + i] = values[start + i];
    });
    return selected;
  }

  function* selectAll(attributes: MorphTarget): Sliced<MorphTarget> {
    const selected: MorphTarget = {};
    for (const name of ATTRIBUTE_NAMES) {
      if (attributes[name]) selected[name] = yield* select(attributes[name]);
    }
    return selected;
  }

  const { influences, morphTargets } = mesh;
  const result = { ...mesh, attributes: (yield* selectAll(mesh.attributes)) as Attributes };
  delete result.indices;
  if (influences) {
    const joints = yield* select(influences.joints);
    result.influences = { ...influences, joints, weights: yield* select(influences.weights) };
  }
  if (morphTargets) {
    result.morphTargets = [];
    for (const target of morphTargets) result.morphTargets.push(yield* selectAll(target));
  }
  return result;
}

/** Gives each triangle its own three vertices, with its face's normal. */
export function* flatShaded(mesh: Mesh): Sliced<Mesh> {
  const split = mesh.indices ? yield* selectVertices(mesh, mesh.indices) : mesh;
  const { position } = split.attributes;
  const normal = new Float32Array(position.length);
  const face: Vec3 = [0, 0, 0];
  yield* forEach(Math.floor(position.length / 9), (triangle) => {
    const first = triangle * 3;
    if (!faceNormal(face, position, first, first + 1, first + 2)) face[2] = 1;
    for (let i = 0; i < 9; i++) normal[first * 3 + i] = face[i % 3];
  });
  return { ...split, attributes: { ...split.attributes, normal } };
}

/** Writes the unit normal of the triangle a, b, c and returns twice its area. */
export function faceNormal(
  out: Vec3,
  position: Float32Array,
  a: number,
  b: number,
  c: number,
): number {
  for (let axis = 0; axis < 3; axis++) {
    const i = (axis + 1) % 3;
    const j = (axis + 2) % 3;
    const originI = position[a * 3 + i];
    const originJ = position[a * 3 + j];
    out[axis] =
      (position[b * 3 + i] - originI) * (position[c * 3 + j] - originJ) -
      (position[b * 3 + j] - originJ) * (position[c * 3 + i] - originI);
  }
  const length = vec3.length(out);
  vec3.normalize(out, out);
  return length;
}
