import { vec3 } from 'gl-matrix';
import { runToEnd } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { sizeOf } from '../bounds.js';
import { bendAt, forEachEdge, isFeature } from '../edges.js';
import { triangleCountOf, type Mesh } from '../mesh.js';
import { EdgeGraph } from './edge-graph.js';
import { ribbonsOf } from './ribbons.js';

/** Faces that bend less than this, in radians, are one flat face but for rounding. */
const FLAT = 2e-3;
/** A smaller mesh is never taken for a scan: its facets are meant. */
const FEWEST_SCANNED = 5000;
/** In a designed part, at least this share of the faces beside sharp edges go on flat into another. */
const LEAST_FLAT_SHARE = 0.25;
/** On a scan, a sharp edge is noise unless it is on a stroke that turns less, and is longer. */
const STROKE = { mostTurn: Math.PI / 7, fewestEdges: 12, leastShareOfSize: 0.03 };

const SHARP_SIDE = 1;
const FLAT_SIDE = 2;

/** `sides` says of each triangle which kinds of side it has. */
function isScan(sides: Uint8Array): boolean {
  const counts = [0, 0, 0, 0];
  for (const kinds of sides) counts[kinds]++;
  const designed = counts[SHARP_SIDE | FLAT_SIDE];
  return (
    sides.length >= FEWEST_SCANNED && designed < LEAST_FLAT_SHARE * (designed + counts[SHARP_SIDE])
  );
}

function strokesAmong(mesh: Mesh, ends: number[]): number[] {
  const graph = new EdgeGraph(mesh, ends);
  const leastLength = STROKE.leastShareOfSize * Math.hypot(...sizeOf(mesh.bounds));
  const kept: number[] = [];
  for (const path of graph.paths(STROKE.mostTurn)) {
    if (path.length <= STROKE.fewestEdges) continue;
    const edges = path.slice(1).map((end, i) => [path[i], end]);
    const length = edges.reduce(
      (sum, [from, to]) => sum + vec3.distance(graph.pointAt(from), graph.pointAt(to)),
      0,
    );
    if (length >= leastLength) for (const [from, to] of edges) kept.push(ends[from], ends[to]);
  }
  return kept;
}

/** The ribbons of a mesh's open edges, and of those sharper than `angle`. The mesh has positions alone. */
export function creasesOf(mesh: Mesh, angle: number): Mesh {
  const open: number[] = [];
  const sharp: number[] = [];
  const sides = new Uint8Array(triangleCountOf(mesh));
  const a: Vec3 = [0, 0, 0];
  const b: Vec3 = [0, 0, 0];
  forEachEdge(mesh, (from, to, corners) => {
    if (corners.length === 1) return void open.push(from, to);
    const bend = bendAt(mesh, corners, a, b);
    const kind = isFeature(bend, angle) ? SHARP_SIDE : bend < FLAT ? FLAT_SIDE : 0;
    if (kind === SHARP_SIDE) sharp.push(from, to);
    for (const corner of corners) sides[Math.floor(corner / 3)] |= kind;
  });
  return runToEnd(ribbonsOf(mesh, open.concat(isScan(sides) ? strokesAmong(mesh, sharp) : sharp)));
}
