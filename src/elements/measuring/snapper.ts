import { vec3 } from 'gl-matrix';
import { messageOf } from '../../base/errors.js';
import type { Matrix, Vec3 } from '../../base/vectors.js';
import { findSnaps } from '../../geometry/linework/background.js';
import type { Circle, Snaps } from '../../geometry/linework/snaps.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Part, SceneNode } from '../../scene/node.js';
import { pick, preparePicking } from '../../scene/picking.js';
import {
  approachOf,
  approachOfLine,
  partsAlong,
  radiusAt,
  type Approach,
  type Beam,
} from '../../scene/picking/near-ray.js';
import { copyMatrixOf, isMorphed, skinOf } from '../../scene/pose.js';
import { isCutAway } from '../../scene/section.js';
import { plainPartOf } from '../content/stage-models.js';
import { hitAtPixel, isSolid, project, rayAtPixel, widthOfRay } from '../content/view-rays.js';
import type { Stage } from '../stage.js';

/** `rim` is a point of a circle that is worth more than the rest: a quarter, or across from the last point. */
export type SnapKind = 'center' | 'corner' | 'rim' | 'edge' | 'surface';

export interface Snap {
  kind: SnapKind;
  point: Vec3;
  node: SceneNode;
}

type Candidate = Snap & Approach & { rank: number };

/** A ray is cast to each, to see whether it is hidden. */
const MOST_CANDIDATES = 24;
/** How many of the beam's radii beyond the surface under the pointer a snap may lie. */
const DEPTH_SLACK = 10;
/** An edge wins over a point only if the pointer is this many radii nearer to it. */
const EDGE_HANDICAP = 0.75;

const snapsByMesh = new WeakMap<Mesh, Snaps>();

function pointAt(numbers: Float32Array, index: number, matrix: Matrix): Vec3 {
  const point: Vec3 = [numbers[index * 3], numbers[index * 3 + 1], numbers[index * 3 + 2]];
  return vec3.transformMat4(point, point, matrix) as Vec3;
}

/** A circle in scene space, where a scale may have made it an ellipse. */
class Rim {
  readonly center: Vec3;
  readonly #spokes: Vec3[];

  constructor({ center, spokes }: Circle, matrix: Matrix) {
    this.center = vec3.transformMat4([0, 0, 0], center, matrix) as Vec3;
    this.#spokes = spokes.map((spoke) => {
      const end = vec3.transformMat4([0, 0, 0], vec3.add([0, 0, 0], center, spoke), matrix);
      return vec3.subtract(end, end, this.center) as Vec3;
    });
  }

  pointAt(angle: number): Vec3 {
    const point = vec3.scaleAndAdd([0, 0, 0], this.center, this.#spokes[0], Math.cos(angle));
    return vec3.scaleAndAdd(point, point, this.#spokes[1], Math.sin(angle)) as Vec3;
  }

  angleOf(point: Vec3): number {
    const offset = vec3.subtract([0, 0, 0], point, this.center);
    const [x, y] = this.#spokes.map((spoke) => vec3.dot(offset, spoke) / vec3.squaredLength(spoke));
    return Math.atan2(y, x);
  }

  has(point: Vec3): boolean {
    return (
      vec3.distance(point, this.pointAt(this.angleOf(point))) < 1e-3 * vec3.length(this.#spokes[0])
    );
  }
}

function candidatesOn(
  node: SceneNode,
  snaps: Snaps,
  matrix: Matrix,
  beam: Beam,
  last?: Vec3,
): Candidate[] {
  const found: Candidate[] = [];
  const offer = (kind: SnapKind, point: Vec3, handicap = 0): void => {
    const approach = approachOf(beam, point);
    if (approach.offset <= 1)
      found.push({ ...approach, kind, node, rank: approach.offset + handicap });
  };
  const { corners, edges, circleOfEdge } = snaps;
  const rims = snaps.circles.map((circle) => new Rim(circle, matrix));
  for (const { center } of rims) offer('center', center);
  for (let i = 0; i < corners.length / 3; i++) offer('corner', pointAt(corners, i, matrix));
  const touched = new Set<Rim>();
  circleOfEdge.forEach((circle, edge) => {
    const { point, offset } = approachOfLine(
      beam,
      pointAt(edges, 2 * edge, matrix),
      pointAt(edges, 2 * edge + 1, matrix),
    );
    if (offset > 1) return;
    const rim: Rim | undefined = rims[circle];
    // A chord stands for the true circle.
    offer('edge', rim?.pointAt(rim.angleOf(point)) ?? point, EDGE_HANDICAP);
    if (rim) touched.add(rim);
  });
  for (const rim of touched) {
    if (last && rim.has(last))
      offer('rim', rim.pointAt(rim.angleOf(last) + Math.PI), -EDGE_HANDICAP);
    for (let quarter = 0; quarter < 4; quarter++)
      offer('rim', rim.pointAt((quarter * Math.PI) / 2));
  }
  return found;
}

/** Finds the corner, edge or hole that a pointer means. */
export class Snapper {
  #structureVersion = -1;
  #busy = false;

  constructor(private readonly stage: Stage) {}

  /** Has workers look at the meshes that are new. Until they have, a point lies on the surface. */
  prepare(): void {
    const { stage } = this;
    const { content } = stage;
    if (this.#busy || content.structureVersion === this.#structureVersion) return;
    this.#structureVersion = content.structureVersion;
    const found = new Set<Mesh>();
    content.traverse(({ shape }) =>
      shape?.parts.forEach((part) => found.add(plainPartOf(part).mesh)),
    );
    const meshes = [...found].filter(
      (mesh) => mesh.topology === 'triangles' && !snapsByMesh.has(mesh),
    );
    const finding = findSnaps(meshes).then(
      (all) => all.forEach((snaps, i) => snapsByMesh.set(meshes[i], snaps)),
      (error) =>
        stage.warn({ code: 'left-out', message: `Points do not snap. ${messageOf(error)}` }),
    );
    this.#busy = true;
    stage.track(
      Promise.all([finding, preparePicking(stage.scene)]).finally(() => {
        this.#busy = false;
        stage.invalidate();
      }),
    );
  }

  /** Within `pixels` of a pixel of the element. `last` is the point that was placed before. */
  snapAt(x: number, y: number, pixels: number, last?: Vec3): Snap | undefined {
    const { stage } = this;
    const hit = hitAtPixel(stage, x, y);
    const [radius, spread] = widthOfRay(stage, pixels);
    const beam = { ...rayAtPixel(stage, x, y), radius, spread };
    const reach = hit ? hit.distance + DEPTH_SLACK * radiusAt(beam, hit.distance) : Infinity;
    const snapsOf = (part: Part): Snaps | undefined => snapsByMesh.get(plainPartOf(part).mesh);
    const isRigid = (node: SceneNode, part: Part): boolean =>
      !node.decoration && !!snapsOf(part) && !skinOf(node, part) && !isMorphed(node, part);
    const best = partsAlong(stage.content, beam, reach, isRigid)
      .flatMap(({ node, part, copy }) =>
        candidatesOn(node, snapsOf(part)!, [...copyMatrixOf(node, copy)], beam, last),
      )
      .filter(
        ({ node, distance, point }) =>
          distance <= reach && isSolid(stage, node) && !isCutAway(stage.settings.section, point),
      )
      // Of two that lie one behind the other, as a hole's two ends do, the nearer.
      .sort(
        (a, b) => a.rank + (0.5 * (a.distance - b.distance)) / (a.distance + b.distance) - b.rank,
      )
      .slice(0, MOST_CANDIDATES)
      .find((candidate) => this.#isSeen(candidate.point, radiusAt(beam, candidate.distance) / 4));
    return best ?? (hit ? { kind: 'surface', point: hit.point, node: hit.node } : undefined);
  }

  #isSeen(point: Vec3, slack: number): boolean {
    const { stage } = this;
    const [x, y] = project(stage, point, [0, 0, 0]);
    const ray = rayAtPixel(stage, x, y);
    return !pick(stage.scene, ray, {
      maxDistance: vec3.distance(ray.origin, point) - slack,
      section: stage.settings.section,
      accept: (node) => isSolid(stage, node),
      anyHit: true,
    });
  }
}
