// An outline on a sphere has two sides. Where it runs through the poles, Open CASCADE may fill the
// wrong one, inside out. The same sphere about another axis does not mislead it.
import { vec3 } from 'gl-matrix';
import { entryOf } from '../../../base/maps.js';
import type { Vec3 } from '../../../base/vectors.js';
import { boundsOfPositions, centerOf, sizeOf } from '../../../geometry/bounds.js';
import type { Reading } from '../../reading.js';
import type { OcctMesh } from '../tessellate.js';
import { ExchangeFile } from './exchange-file.js';

/** At right angles to each other, and to nothing that a designer would choose. */
const SKEW_AXES = ['0.48,0.6,0.64', '0.8,0.,-0.6'];
const OPPOSITE = -0.99;
/** Fewer may be the tips of cones, and no edge. */
const MIN_FOLDED_VERTICES = 3;
/** As a share of the radius. */
const ROUNDNESS = 0.2;

interface Vertex {
  position: Vec3;
  normal: Vec3;
}

/** The vertices of each face. */
function facesOf({ attributes: { position, normal }, index, brep_faces }: OcctMesh): Vertex[][] {
  if (!normal) return [];
  return brep_faces.map(({ first, last }) =>
    [...new Set(index.array.slice(first * 3, (last + 1) * 3))].map((at) => ({
      position: position.array.slice(at * 3, at * 3 + 3) as Vec3,
      normal: normal.array.slice(at * 3, at * 3 + 3) as Vec3,
    })),
  );
}

/** Whether it is most of a sphere: as wide each way, with all its vertices as far from the middle. */
function isBall(face: Vertex[]): boolean {
  const bounds = boundsOfPositions(face.flatMap(({ position }) => position));
  const [center, radius] = [centerOf(bounds), Math.max(...sizeOf(bounds)) / 2];
  const isNear = (length: number): boolean => Math.abs(length - radius) < radius * ROUNDNESS;
  return (
    sizeOf(bounds).every((width) => isNear(width / 2)) &&
    face.every(({ position }) => isNear(vec3.distance(position, center)))
  );
}

/** Whether a ball meets another face back to back, as a wrong side does its smooth neighbours. */
export function isFolded(meshes: OcctMesh[]): boolean {
  const faces = meshes.flatMap(facesOf);
  const onBalls = new Map<string, Vec3[]>();
  for (const { position, normal } of faces.filter(isBall).flat()) {
    entryOf(onBalls, position.join(), () => []).push(normal);
  }
  const opposes = ({ position, normal }: Vertex): boolean =>
    !!onBalls.get(position.join())?.some((other) => vec3.dot(normal, other) < OPPOSITE);
  return (
    onBalls.size > 0 && faces.some((face) => face.filter(opposes).length >= MIN_FOLDED_VERTICES)
  );
}

/** A curve that is given in a surface's own coordinates would turn with it. */
export function hasSpheresToTurn(body: Uint8Array): boolean {
  const text = new TextDecoder().decode(body);
  return /SPHERICAL_SURFACE/i.test(text) && !/PCURVE/i.test(text);
}

/** Of a file that `Bodies` wrote, which has one statement on each line. */
export function withSpheresTurned(body: Uint8Array, reading: Reading): Uint8Array {
  const file = new ExchangeFile(body, reading);
  let { freeId } = file;
  const turned = (statement: string, id: string): string => {
    const sphere = file.entity(Number(id));
    const center = sphere?.link(1)?.link(1);
    if (!sphere || !center) return statement;
    const [frame, z, x] = [freeId++, freeId++, freeId++];
    return `#${id}=SPHERICAL_SURFACE('',#${frame},${sphere.tokens(2)});
#${frame}=AXIS2_PLACEMENT_3D('',#${center.id},#${z},#${x});
#${z}=DIRECTION('',(${SKEW_AXES[0]}));
#${x}=DIRECTION('',(${SKEW_AXES[1]}));`;
  };
  const text = new TextDecoder().decode(body);
  return new TextEncoder().encode(text.replace(/^#(\d+)\s*=\s*SPHERICAL_SURFACE\b.*/gim, turned));
}
