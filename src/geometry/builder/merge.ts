import { ATTRIBUTE_NAMES, VERTEX_ATTRIBUTES, type AttributeName } from '../attributes.js';
import { boundsOfPositions } from '../bounds.js';
import {
  allocateIndices,
  cornerCountOf,
  vertexCountOf,
  type Attributes,
  type Influences,
  type Mesh,
} from '../mesh.js';
import { NO_DETAIL } from './paint.js';

/** For parts that lack an attribute which another part has. The rest are filled with 0. */
const NEUTRAL: { [Name in AttributeName]?: number[] } = { color: [1, 1, 1, 1], detail: NO_DETAIL };

/** Joins indexed triangle meshes into one. */
export function merge(parts: readonly Mesh[]): Mesh {
  let vertexCount = 0;
  const starts = parts.map((part) => (vertexCount += vertexCountOf(part)) - vertexCountOf(part));

  const attributes = {} as Attributes;
  for (const name of ATTRIBUTE_NAMES) {
    if (!parts.some((part) => part.attributes[name])) continue;
    const size = VERTEX_ATTRIBUTES[name].components;
    const values = (attributes[name] = new Float32Array(vertexCount * size));
    const neutral = NEUTRAL[name];
    if (neutral) for (let i = 0; i < values.length; i++) values[i] = neutral[i % size];
    parts.forEach((part, i) => values.set(part.attributes[name] ?? [], starts[i] * size));
  }

  const indices = allocateIndices(
    parts.reduce((sum, part) => sum + cornerCountOf(part), 0),
    vertexCount,
  );
  let corner = 0;
  parts.forEach((part, i) => {
    for (const vertex of part.indices!) indices[corner++] = starts[i] + vertex;
  });

  const mesh: Mesh = {
    topology: 'triangles',
    attributes,
    indices,
    bounds: boundsOfPositions(attributes.position),
  };
  if (parts.some((part) => part.influences)) mesh.influences = mergeInfluences(parts, vertexCount);
  return mesh;
}

/** A part without influences rides on joint 0. */
function mergeInfluences(parts: readonly Mesh[], vertexCount: number): Influences {
  const perVertex = parts.reduce((max, part) => Math.max(max, part.influences?.perVertex ?? 1), 1);
  const joints = new Uint16Array(vertexCount * perVertex);
  const weights = new Float32Array(joints.length);
  let start = 0;
  for (const part of parts) {
    const own = part.influences;
    for (let vertex = 0; vertex < vertexCountOf(part); vertex++, start += perVertex) {
      if (!own) weights[start] = 1;
      for (let i = 0; own && i < own.perVertex; i++) {
        joints[start + i] = own.joints[vertex * own.perVertex + i];
        weights[start + i] = own.weights[vertex * own.perVertex + i];
      }
    }
  }
  return { perVertex, joints, weights };
}
