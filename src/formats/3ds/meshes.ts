import { vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { boundsOfPositions } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import { faceNormal } from '../../geometry/vertices.js';
import type { Reading } from '../reading.js';
import { allWith, firstWith, type Chunk } from './chunk.js';

const VERTICES = 0x4110;
const FACES = 0x4120;
const FACE_MATERIAL = 0x4130;
const UVS = 0x4140;
const SMOOTHING = 0x4150;

/** A position, a normal and a UV. */
const CORNER_BYTES = 32;
/** No real vertex has more combinations of smoothing groups around it. */
const MOST_MASKS = 32;

interface Face {
  vertices: number[];
  /** A bit for each smoothing group. */
  mask: number;
  material?: string;
}

function readFaces(chunk: Chunk | undefined, vertexCount: number, reading: Reading): Face[] {
  if (!chunk) return [];
  const faces = Array.from({ length: chunk.short() }, (): Face => {
    // The fourth number says which edges a wireframe shows.
    const vertices = [0, 1, 2, 3].map(() => chunk.short()).slice(0, 3);
    if (Math.max(...vertices) < vertexCount) return { vertices, mask: 0 };
    throw reading.error('invalid-model', 'a face has a vertex that does not exist');
  });
  const details = chunk.children();
  const smoothing = firstWith(details, SMOOTHING);
  if (smoothing) for (const face of faces) face.mask = smoothing.long();
  for (const list of allWith(details, FACE_MATERIAL)) {
    const material = list.text();
    for (let count = list.short(); count > 0; count--)
      Object.assign(faces[list.short()] ?? {}, { material });
  }
  return faces;
}

/** Gives a corner the sum of the normals of the faces at its place that share a smoothing group with its own. */
function smoother(faces: Face[], position: Float32Array): (face: Face, vertex: number) => Vec3 {
  const sumsAt = new Map<string, Map<number, Vec3>>();
  const sums = Array.from({ length: position.length / 3 }, (_, vertex) =>
    entryOf(sumsAt, `${position.subarray(vertex * 3, vertex * 3 + 3)}`, () => new Map()),
  );
  const normalOf = ({ vertices: [a, b, c] }: Face): Vec3 => {
    const normal: Vec3 = [0, 0, 0];
    return vec3.scale(normal, normal, faceNormal(normal, position, a, b, c)) as Vec3;
  };
  for (const face of faces) {
    for (const byMask of face.vertices.map((vertex) => sums[vertex])) {
      const sum = byMask.get(face.mask) ?? [0, 0, 0];
      if (byMask.size < MOST_MASKS)
        byMask.set(face.mask, vec3.add(sum, sum, normalOf(face)) as Vec3);
    }
  }
  return (face, vertex) => {
    const sum: Vec3 = [0, 0, 0];
    for (const [mask, normal] of sums[vertex]) if (mask & face.mask) vec3.add(sum, sum, normal);
    return vec3.normalize(sum, sum.some(Boolean) ? sum : normalOf(face)) as Vec3;
  };
}

/** One mesh for each material's name. The vertices are where the object stands in the scene. */
export function readMeshes(fields: Chunk[], reading: Reading): Map<string | undefined, Mesh> {
  const listOf = (id: number, size: number): number[] => {
    const chunk = firstWith(fields, id);
    return chunk?.floats(size * chunk.short()) ?? [];
  };
  const points = new Float32Array(listOf(VERTICES, 3));
  const uvs = listOf(UVS, 2).map((value, i) => (i % 2 ? 1 - value : value));
  const faces = readFaces(firstWith(fields, FACES), points.length / 3, reading);
  reading.reserve(3 * faces.length * CORNER_BYTES);
  const normalAt = smoother(faces, points);
  const groups = new Map<string | undefined, Face[]>();
  for (const face of faces) entryOf(groups, face.material, () => []).push(face);

  const meshOf = (group: Face[]): Mesh => {
    const gather = (read: (face: Face, vertex: number) => number[]): Float32Array =>
      new Float32Array(
        group.flatMap((face) => face.vertices.flatMap((vertex) => read(face, vertex))),
      );
    const position = gather((_, vertex) => [...points.subarray(vertex * 3, vertex * 3 + 3)]);
    const mesh: Mesh = {
      topology: 'triangles',
      attributes: { position, normal: gather(normalAt) },
      bounds: boundsOfPositions(position),
    };
    if (uvs.length / 2 >= points.length / 3)
      mesh.attributes.uv0 = gather((_, vertex) => uvs.slice(vertex * 2, vertex * 2 + 2));
    return mesh;
  };
  return new Map([...groups].map(([material, group]) => [material, meshOf(group)]));
}
