import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { bendAt, forEachEdge, isFeature } from '../edges.js';
import type { Mesh } from '../mesh.js';
import { EdgeGraph } from './edge-graph.js';

const SHARP = Math.PI / 6;
/** A circle may have as few as eight sides. */
const MOST_TURN = Math.PI / 4 + 1e-3;
const FEWEST_ON_ARC = 6;
/** How far a vertex may be from its circle, as a share of the radius. */
const ROUNDNESS = 0.005;

export interface Circle {
  center: Vec3;
  /** From the centre to two points of the rim, a quarter turn apart. The first follows an axis of the mesh. */
  spokes: [Vec3, Vec3];
}

/** The places on a mesh that someone who measures it means. */
export interface Snaps {
  /** Three numbers each. */
  corners: Float32Array;
  /** The sharp edges, six numbers each. */
  edges: Float32Array;
  /** For each edge, the index of the circle that it is a chord of, or -1. */
  circleOfEdge: Int32Array;
  circles: Circle[];
}

function circleThrough(points: Vec3[]): Circle | undefined {
  if (points.length < FEWEST_ON_ARC) return undefined;
  const [origin, second, third] = [0, 1, 2].map((i) => points[Math.floor((i * points.length) / 3)]);
  const [u, v] = [second, third].map((point) => vec3.subtract([0, 0, 0], point, origin));
  const normal = vec3.cross([0, 0, 0], u, v);
  const mixed = vec3.scaleAndAdd(
    [0, 0, 0],
    vec3.scale([0, 0, 0], v, vec3.squaredLength(u)),
    u,
    -vec3.squaredLength(v),
  );
  const toCenter = vec3.scale(
    mixed,
    vec3.cross(mixed, mixed, normal),
    0.5 / vec3.squaredLength(normal),
  );
  const center = vec3.add([0, 0, 0], origin, toCenter) as Vec3;
  const radius = vec3.length(toCenter);
  vec3.normalize(normal, normal);
  const isOnIt = (point: Vec3): boolean => {
    const spoke = vec3.subtract([0, 0, 0], point, center);
    return Math.hypot(vec3.length(spoke) - radius, vec3.dot(spoke, normal)) <= ROUNDNESS * radius;
  };
  // Rounding makes a vast circle of a straight line.
  const isBent = Math.max(vec3.length(u), vec3.length(v)) > radius / 2;
  if (!isBent || !points.every(isOnIt)) return undefined;
  const axis: Vec3 = Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0];
  const first = vec3.normalize(axis, vec3.scaleAndAdd(axis, axis, normal, -vec3.dot(axis, normal)));
  vec3.scale(first, first, radius);
  return { center, spokes: [first as Vec3, vec3.cross([0, 0, 0], normal, first) as Vec3] };
}

export function snapsOf(mesh: Mesh): Snaps {
  const ends: number[] = [];
  const [a, b] = [0, 1].map((): Vec3 => [0, 0, 0]);
  forEachEdge(mesh, (from, to, corners) => {
    if (isFeature(bendAt(mesh, corners, a, b), SHARP)) ends.push(from, to);
  });
  const graph = new EdgeGraph(mesh, ends);
  const circleOfEdge = new Int32Array(ends.length / 2).fill(-1);
  const circles: Circle[] = [];
  for (const path of graph.paths(MOST_TURN)) {
    const circle = circleThrough(path.map((end) => graph.pointAt(end)));
    if (!circle) continue;
    for (const end of path) circleOfEdge[end >> 1] = circles.length;
    circles.push(circle);
  }
  const corners = [...graph.junctions()]
    .filter((here) => here.length !== 2 || isFeature(graph.turn(here[0], here[1]), SHARP))
    .filter((here) => here.every((end) => circleOfEdge[end >> 1] < 0))
    .flatMap(([end]) => graph.pointAt(end));
  const edges = new Float32Array(ends.flatMap((_, end) => graph.pointAt(end)));
  return { corners: new Float32Array(corners), edges, circleOfEdge, circles };
}
