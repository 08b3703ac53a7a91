import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3, Vec4 } from '../base/vectors.js';
import type { Ray, Segment } from '../geometry/bvh/ray.js';
import type { Part, SceneNode } from './node.js';
import { verticesOf } from './picking/coverage.js';
import { TargetIndex } from './picking/target-index.js';
import type { Crossing } from './picking/target.js';
import { posedVertices } from './pose.js';
import { planesOf, type Section } from './section.js';

export type { Ray };

export interface PickOptions {
  maxDistance?: number;
  /** As in the render settings. Its caps are hit too. */
  section?: Section | null;
  /** Settles for any hit rather than the nearest, which is enough to tell that a point is hidden. */
  anyHit?: boolean;
  /** The ray passes through parts for which this is false. */
  accept?: (node: SceneNode, part: Part) => boolean;
}

/** Points and directions are in world space. */
export interface Hit {
  node: SceneNode;
  part: Part;
  /** The part's place in its node's shape. */
  partIndex: number;
  instance: number;
  triangle: number;
  /** The mesh's vertices at the triangle's corners, and the weight of each at the hit. */
  vertices: Vec3;
  barycentrics: Vec3;
  point: Vec3;
  /** Of the face, on the side that the ray comes from. */
  normal: Vec3;
  uv: Vec2 | null;
  distance: number;
  backFace: boolean;
  /** The hit is on a section's cap. `triangle` is then the inner wall that lies behind the cap. */
  cap: boolean;
  /** The hit is on a line. `triangle` is then its number, and the normal faces the ray. */
  line: boolean;
}

function pointAt({ origin, direction }: Ray, distance: number): Vec3 {
  return vec3.scaleAndAdd([0, 0, 0], origin, direction, distance) as Vec3;
}

/** Trims the segment to what the section keeps. Returns the plane that it then starts on. */
function cut(segment: Segment, section: PickOptions['section']): Vec4 | undefined {
  let entered: Vec4 | undefined;
  for (const plane of planesOf(section)) {
    const height = vec3.dot(plane, segment.origin) - plane[3];
    const climb = vec3.dot(plane, segment.direction);
    if (climb > 0) segment.far = Math.min(segment.far, -height / climb);
    else if (climb === 0) segment.far = height > 0 ? -1 : segment.far;
    else if (-height / climb > segment.near) [segment.near, entered] = [-height / climb, plane];
  }
  return entered;
}

function hitOf(ray: Ray, { target, triangle, u, v, distance, backFace }: Crossing): Hit {
  const { node, part, instance } = target;
  const { mesh } = part;
  const vertices = verticesOf(mesh, triangle);
  const barycentrics: Vec3 = [1 - u - v, u, v];

  const [a, b, c] = posedVertices(node, part, vertices, instance);
  const normal = vec3.cross([0, 0, 0], vec3.subtract(b, b, a), vec3.subtract(c, c, a)) as Vec3;
  if (vec3.dot(normal, ray.direction) > 0) vec3.negate(normal, normal);
  // Adding zero turns -0 into 0, which reads better wherever the normal is printed.
  vec3.add(normal, vec3.normalize(normal, normal), [0, 0, 0]);

  const { uv0 } = mesh.attributes;
  const blend = (values: Float32Array, k: number): number =>
    vertices.reduce((sum, vertex, i) => sum + values[vertex * 2 + k] * barycentrics[i], 0);
  return {
    node,
    part,
    partIndex: node.shape!.parts.indexOf(part),
    instance,
    triangle,
    vertices,
    barycentrics,
    point: pointAt(ray, distance),
    normal,
    uv: uv0 ? [blend(uv0, 0), blend(uv0, 1)] : null,
    distance,
    backFace,
    cap: false,
    line: false,
  };
}

function search(
  index: TargetIndex,
  segment: Segment,
  { anyHit = false, accept }: PickOptions,
): Crossing | null {
  let nearest: Crossing | null = null;
  index.traverse(segment, (target) => {
    const crossing =
      accept?.(target.node, target.part) !== false && target.cross(segment, true, anyHit);
    if (!crossing) return;
    nearest = crossing;
    segment.far = anyHit ? -1 : crossing.distance;
  });
  return nearest;
}

/** The inner wall of a part that the segment starts inside of. */
function searchAround(
  index: TargetIndex,
  start: Segment,
  { accept }: PickOptions,
): Crossing | null {
  const onward = { ...start, far: Infinity };
  let nearest: Crossing | null = null;
  index.traverse({ ...start, far: start.near }, (target) => {
    const crossing =
      accept?.(target.node, target.part) !== false && target.cross(onward, false, false);
    if (!crossing || !crossing.backFace) return;
    nearest = crossing;
    onward.far = crossing.distance;
  });
  return nearest;
}

/**
 * What a ray meets first among the visible triangles at or below `root`, in their present pose.
 * It passes through ghosts, and where alpha cuts a surface away, as far as `alphaMaps` knows the images.
 * The first call tests every triangle in the ray's way and has BVHs built in the background.
 */
export function pick(root: SceneNode, ray: Ray, options: PickOptions = {}): Hit | null {
  const { maxDistance = Infinity, section } = options;
  const direction = vec3.normalize([0, 0, 0], ray.direction) as Vec3;
  const segment: Segment = { origin: ray.origin, direction, near: 0, far: maxDistance };
  const entered = cut(segment, section);
  if (!(segment.near <= segment.far && vec3.length(direction) > 0)) return null;

  const index = TargetIndex.of(root);
  const wall = entered && searchAround(index, segment, options);
  if (wall) {
    const normal = vec3.normalize([0, 0, 0], entered) as Vec3;
    const hit = hitOf(segment, { ...wall, distance: segment.near, backFace: false });
    return { ...hit, normal, uv: null, cap: true };
  }
  const crossing = search(index, segment, options);
  return crossing && hitOf(segment, crossing);
}

/** Resolves once picks below `root` are fast. */
export async function preparePicking(root: SceneNode): Promise<void> {
  await TargetIndex.of(root).ready;
}
