import { mat4, quat, vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import { identityMatrix, type Matrix } from '../../base/vectors.js';
import { firstWith, type Chunk } from './chunk.js';

const HEADER = 0xb010;
const INSTANCE_NAME = 0xb011;
const PIVOT = 0xb013;
const POSITION = 0xb020;
const ROTATION = 0xb021;
const SCALE = 0xb022;
const NUMBER = 0xb030;
/** The ids of the nodes of objects, cameras, lights and their targets. */
const [FIRST_NODE, LAST_NODE] = [0xb002, 0xb007];
const SPLINE_BITS = [1, 2, 4, 8, 16];

export interface Placement {
  name?: string;
  /** From the object's own space. */
  matrix: Matrix;
}

function firstKeyOf(track: Chunk | undefined, size: number): number[] | undefined {
  if (!track) return undefined;
  const [, , , keys] = [track.short(), track.long(), track.long(), track.long()];
  if (keys === 0) return undefined;
  const [, flags] = [track.long(), track.short()];
  track.floats(SPLINE_BITS.filter((bit) => flags & bit).length);
  return track.floats(size);
}

/** By object, where the keyframer's nodes put it at their first keys. */
export function readPlacements(keyframer: Chunk[]): Map<string, Placement[]> {
  const placements = new Map<string, Placement[]>();
  const worlds = new Map<number, Matrix>();
  for (const node of keyframer.filter(({ id }) => id >= FIRST_NODE && id <= LAST_NODE)) {
    const fields = node.children();
    const header = firstWith(fields, HEADER);
    if (!header) continue;
    const [object, , parent] = [header.text(), header.long(), header.short()];
    const [angle, ...axis] = firstKeyOf(firstWith(fields, ROTATION), 4) ?? [0, 0, 0, 1];
    // Angles are clockwise.
    const rotation = quat.setAxisAngle(
      [0, 0, 0, 1],
      vec3.normalize(axis, axis),
      axis.some(Boolean) ? -angle : 0,
    );
    const position = firstKeyOf(firstWith(fields, POSITION), 3) ?? [0, 0, 0];
    const scale = firstKeyOf(firstWith(fields, SCALE), 3) ?? [1, 1, 1];
    const world = identityMatrix();
    mat4.fromRotationTranslationScale(world, rotation, position, scale);
    mat4.multiply(world, worlds.get(parent) ?? identityMatrix(), world);
    worlds.set(firstWith(fields, NUMBER)?.short() ?? worlds.size, world);

    const pivot = firstWith(fields, PIVOT)?.floats(3) ?? [0, 0, 0];
    const matrix = mat4.translate(identityMatrix(), world, vec3.negate(pivot, pivot)) as Matrix;
    const name = firstWith(fields, INSTANCE_NAME)?.text();
    if (node.id === FIRST_NODE) entryOf(placements, object, () => []).push({ name, matrix });
  }
  return placements;
}
