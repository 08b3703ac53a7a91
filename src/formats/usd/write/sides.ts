// Quick Look ignores `doubleSided`, and shows the wrong side of a mirrored mesh. Both are put into
// the triangles, which every viewer then shows alike.
import { forEach, inBlocks, type Sliced } from '../../../base/sliced.js';
import { indicesOf } from '../../../geometry/indices.js';
import { vertexCountOf, type Mesh, type MorphTarget } from '../../../geometry/mesh.js';
import { selectVertices } from '../../../geometry/vertices.js';

/** Murmur3's last step. */
function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/**
 * Whether the mesh is closed and faces outwards, so that it hides its own back faces. Each edge of
 * such a mesh is run once each way, so the hashes of its edges cancel, with no need to weld it.
 */
export function* isSolid(mesh: Mesh): Sliced<boolean> {
  const { position } = mesh.attributes;
  const indices = indicesOf(mesh);
  const hashes = new Int32Array(vertexCountOf(mesh));
  const float = new Float32Array(1);
  const bits = new Int32Array(float.buffer);
  yield* inBlocks(position.length, (start, end) => {
    for (let at = start; at < end; at++) {
      // The sum turns -0 into 0.
      float[0] = position[at] + 0;
      const vertex = (at / 3) | 0;
      hashes[vertex] = scramble(hashes[vertex] + bits[0] + 1);
    }
  });
  const edge = (from: number, to: number): number =>
    scramble(from + 3 * to) - scramble(to + 3 * from);
  const sums = { edges: 0, volume: 0 };
  yield* forEach(Math.floor(indices.length / 3), (triangle) => {
    const a = indices[triangle * 3];
    const b = indices[triangle * 3 + 1];
    const c = indices[triangle * 3 + 2];
    const around =
      edge(hashes[a], hashes[b]) + edge(hashes[b], hashes[c]) + edge(hashes[c], hashes[a]);
    sums.edges = (sums.edges + around) | 0;
    // The prism between the triangle and a plane across z, six times over.
    const [x, y] = [position[a * 3], position[a * 3 + 1]];
    const area =
      (position[b * 3] - x) * (position[c * 3 + 1] - y) -
      (position[c * 3] - x) * (position[b * 3 + 1] - y);
    const height = position[a * 3 + 2] + position[b * 3 + 2] + position[c * 3 + 2];
    sums.volume += area * (height - 3 * position[2]);
  });
  return sums.edges === 0 && sums.volume > 0;
}

function* reversedIndices(mesh: Mesh, firstVertex: number): Sliced<Uint32Array> {
  const given = indicesOf(mesh);
  const indices = new Uint32Array(given.length - (given.length % 3));
  yield* forEach(
    indices.length,
    (at) => (indices[at] = firstVertex + given[at + 2 - 2 * (at % 3)]),
  );
  return indices;
}

/** The mesh, and a copy of it that faces the other way. */
export function* withBackFaces(mesh: Mesh): Sliced<Mesh> {
  const count = vertexCountOf(mesh);
  const sources = new Uint32Array(count * 2);
  yield* forEach(count, (vertex) => (sources[vertex] = sources[count + vertex] = vertex));
  const both = yield* selectVertices(mesh, sources);
  for (const { normal } of [both.attributes, ...(both.morphTargets ?? [])] as MorphTarget[]) {
    const back = normal?.subarray(count * 3);
    if (back) yield* forEach(back.length, (at) => (back[at] = -back[at]));
  }
  const back = yield* reversedIndices(mesh, count);
  const indices = new Uint32Array(back.length * 2);
  indices.set(indicesOf(mesh).subarray(0, back.length));
  indices.set(back, back.length);
  return { ...both, indices };
}

/** A rigid mesh's mirror image in x. */
export function* mirrorImageOf(mesh: Mesh): Sliced<Mesh> {
  const [position, normal] = [mesh.attributes.position.slice(), mesh.attributes.normal!.slice()];
  yield* forEach(vertexCountOf(mesh), (vertex) => {
    position[vertex * 3] *= -1;
    normal[vertex * 3] *= -1;
  });
  const attributes = { ...mesh.attributes, position, normal };
  return { ...mesh, attributes, indices: yield* reversedIndices(mesh, 0) };
}
