import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../base/vectors.js';
import { emptyBounds, includeTransformed, type Bounds } from '../geometry/bounds.js';
import { triangleCountOf } from '../geometry/mesh.js';
import type { Part, SceneNode } from './node.js';
import { verticesOf } from './picking/coverage.js';
import { copyCountOf, copyMatrixOf, posedPositions } from './pose.js';

const [side, toPoint, normal, across] = [0, 1, 2, 3].map((): Vec3 => [0, 0, 0]);

function distanceToTriangle(point: Vec3, corners: Vec3[]): number {
  const [a, b, c] = corners;
  vec3.normalize(
    normal,
    vec3.cross(normal, vec3.subtract(side, b, a), vec3.subtract(across, c, a)),
  );
  let isAbove = true;
  let nearest = Infinity;
  for (let i = 0; i < 3; i++) {
    vec3.subtract(side, corners[(i + 1) % 3], corners[i]);
    vec3.subtract(toPoint, point, corners[i]);
    isAbove &&= vec3.dot(vec3.cross(across, side, toPoint), normal) > 0;
    const share = Math.min(Math.max(vec3.dot(toPoint, side) / vec3.squaredLength(side) || 0, 0), 1);
    nearest = Math.min(nearest, vec3.length(vec3.scaleAndAdd(across, toPoint, side, -share)));
  }
  return isAbove ? Math.abs(vec3.dot(toPoint, normal)) : nearest;
}

/** From a point to a node's own triangles, in world space. It reads them all. */
function distanceToFaces(node: SceneNode, point: Vec3): number {
  const corners = [0, 1, 2].map((): Vec3 => [0, 0, 0]);
  let nearest = Infinity;
  for (const part of node.shape!.parts) {
    const positions = new Float64Array(part.mesh.attributes.position.length);
    for (let copy = 0; copy < copyCountOf(node, part); copy++) {
      posedPositions(node, part, positions, copy);
      for (let triangle = triangleCountOf(part.mesh) - 1; triangle >= 0; triangle--) {
        const vertices = verticesOf(part.mesh, triangle);
        for (let i = 0; i < 9; i++)
          corners[(i / 3) | 0][i % 3] = positions[vertices[(i / 3) | 0] * 3 + (i % 3)];
        nearest = Math.min(nearest, distanceToTriangle(point, corners));
      }
    }
  }
  return nearest;
}

/** In world space, of some of a node's parts, as if none had a skin. */
export function boundsOfParts(node: SceneNode, parts: readonly Part[]): Bounds {
  const box = emptyBounds();
  for (const part of parts) {
    for (let copy = 0; copy < copyCountOf(node, part); copy++) {
      includeTransformed(box, part.mesh.bounds, copyMatrixOf(node, copy));
    }
  }
  return box;
}

function distanceToBox(node: SceneNode, point: Vec3): number {
  const box = boundsOfParts(node, node.shape!.parts);
  return Math.hypot(
    ...point.map((at, axis) => Math.max(box.min[axis] - at, at - box.max[axis], 0)),
  );
}

/** Of pairs of a node with a shape and a point, that whose point lies nearest to its node's faces. */
export function nearestPair<Pair extends { node: SceneNode; point: Vec3 }>(
  pairs: Pair[],
): Pair | undefined {
  const boxed = pairs.map((pair) => ({ pair, least: distanceToBox(pair.node, pair.point) }));
  let best = { pair: pairs[0], distance: Infinity };
  for (const { pair, least } of boxed.sort((a, b) => a.least - b.least)) {
    if (least >= best.distance) break;
    const distance = distanceToFaces(pair.node, pair.point);
    if (distance < best.distance) best = { pair, distance };
  }
  return best.pair;
}
