import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { cornerCountOf, CORNERS_PER_PRIMITIVE, type Mesh } from '../../geometry/mesh.js';
import type { Part, SceneNode } from '../node.js';
import {
  pick as pickTriangles,
  type Hit,
  type PickOptions as Options,
  type Ray,
} from '../picking.js';
import { posedPositions } from '../pose.js';
import { isCutAway } from '../section.js';
import { approachOfLine, partsAlong, radiusAt, type Beam, type PartCopy } from './near-ray.js';

export interface PickOptions extends Options {
  /** A line is hit from within `lineRadius + lineSpread * distance` of it. Without these, none is. */
  lineRadius?: number;
  lineSpread?: number;
}

function hasLines({ topology }: Mesh): boolean {
  return topology === 'lines' || topology === 'ribbons';
}

function hitsOn(beam: Beam, { node, part, copy }: PartCopy): (Hit & { offset: number })[] {
  const { mesh } = part;
  const positions = new Float64Array(mesh.attributes.position.length);
  posedPositions(node, part, positions, copy);
  const corners = CORNERS_PER_PRIMITIVE[mesh.topology];
  const ends: Vec3[] = [0, 1].map(() => [0, 0, 0]);
  const hits: (Hit & { offset: number })[] = [];
  for (let first = 0; first + corners <= cornerCountOf(mesh); first += corners) {
    const [a, b] = [first, first + 1].map((corner) => mesh.indices?.[corner] ?? corner);
    for (let axis = 0; axis < 3; axis++) {
      ends[0][axis] = positions[a * 3 + axis];
      ends[1][axis] = positions[b * 3 + axis];
    }
    const { share, ...approach } = approachOfLine(beam, ends[0], ends[1]);
    if (!(approach.offset <= 1)) continue;
    hits.push({
      ...approach,
      node: node.decoration ? node.parent! : node,
      part,
      partIndex: node.shape!.parts.indexOf(part),
      instance: copy,
      triangle: first / corners,
      vertices: [a, b, b],
      barycentrics: [1 - share, share, 0],
      normal: vec3.negate([0, 0, 0], beam.direction) as Vec3,
      uv: null,
      backFace: false,
      cap: false,
      line: true,
    });
  }
  return hits;
}

/**
 * What a ray meets first at or below `root`, in the present pose. It passes through ghosts and
 * cut-outs. A node's faces win over its lines.
 */
export function pick(root: SceneNode, ray: Ray, options: PickOptions = {}): Hit | null {
  const { lineRadius: radius = 0, lineSpread: spread = 0, maxDistance = Infinity } = options;
  const face = pickTriangles(root, ray, options);
  if (!(radius > 0 || spread > 0)) return face;
  const direction = vec3.normalize([0, 0, 0], ray.direction) as Vec3;
  const beam = { origin: ray.origin, direction, radius, spread };
  // A line that lies on a face is drawn over it.
  const reach = face ? face.distance + 2 * radiusAt(beam, face.distance) : maxDistance;
  const accept = (node: SceneNode, part: Part): boolean =>
    hasLines(part.mesh) &&
    !(face && node.decoration) &&
    node !== face?.node &&
    options.accept?.(node, part) !== false;
  const [line] = partsAlong(root, beam, reach, accept)
    .flatMap((found) => hitsOn(beam, found))
    .filter(({ distance, point }) => distance <= reach && !isCutAway(options.section, point))
    .sort((a, b) => a.offset - b.offset);
  return line ?? face;
}
