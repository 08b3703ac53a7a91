// A ribbon is a line as two triangles with no width, which the vertex shader spreads on screen.
// A corner's tangent points along the line and away from it, and w tells its side.
import { vec3 } from 'gl-matrix';
import type { Sliced } from '../../base/sliced.js';
import { forEach } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { allocateIndices, type Mesh } from '../mesh.js';
import { selectVertices } from '../vertices.js';

/** Vertices 0 and 1 are at the start, and 2 and 3 at the end. The first two corners are the line itself. */
const CORNERS = [0, 2, 1, 0, 3, 2];

/** `ends` has two of the mesh's vertices for each line. */
export function* ribbonsOf(mesh: Mesh, ends: ArrayLike<number>): Sliced<Mesh> {
  const count = Math.floor(ends.length / 2);
  const sources = new Uint32Array(count * 4).map((_, vertex) => ends[vertex >> 1]);
  const { attributes, influences, morphTargets } = yield* selectVertices(mesh, sources);
  const { position } = attributes;
  const tangent = (attributes.tangent = new Float32Array(count * 16));
  const indices = allocateIndices(count * CORNERS.length, count * 4);
  const along: Vec3 = [0, 0, 0];
  yield* forEach(count, (line) => {
    for (let axis = 0; axis < 3; axis++)
      along[axis] = position[line * 12 + 6 + axis] - position[line * 12 + axis];
    vec3.normalize(along, along);
    for (let corner = 0; corner < 4; corner++) {
      const vertex = line * 4 + corner;
      for (let axis = 0; axis < 3; axis++) {
        tangent[vertex * 4 + axis] = corner < 2 ? -along[axis] : along[axis];
      }
      tangent[vertex * 4 + 3] = corner % 2 ? 1 : -1;
    }
    CORNERS.forEach((corner, i) => (indices[line * CORNERS.length + i] = line * 4 + corner));
  });
  for (const target of morphTargets ?? []) delete target.tangent;
  return {
    topology: 'ribbons',
    attributes,
    indices,
    bounds: mesh.bounds,
    influences,
    morphTargets,
  };
}
