import { vec3 } from 'gl-matrix';
import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';
import type { Vec4 } from '../../base/vectors.js';
import { type Bounds, centerOf, emptyBounds, includePoint, sizeOf } from '../bounds.js';
import { MESHLET_SIZE } from './layout.js';
import { gather, type LodBound, type Patch, Renumbering } from './patch.js';
import type { Surface } from './surface.js';

/** A few neighbouring triangles, which are culled together. */
export interface Meshlet {
  /** Among the surface's. `indices` count among these. */
  vertices: Uint32Array;
  indices: Uint8Array;
  box: Bounds;
  /** It is drawn where its own bound is fine enough, and that of what replaces it is not. */
  bound: LodBound;
  parent?: LodBound;
}

/** A patch of a surface, which knows the surface's number for each of its vertices. */
export interface Excerpt extends Patch {
  origins: Uint32Array;
}

const renumbering = new Renumbering();

/** Takes over `indices`. */
export function excerptOf({ vertices, stride }: Surface, indices: Uint32Array): Excerpt {
  const origins = renumbering.apply(indices, vertices.length / stride);
  return { vertices: gather(vertices, stride, origins), indices, origins };
}

export function excerptOfMeshlets(surface: Surface, meshlets: Meshlet[]): Excerpt {
  const joined = new Uint32Array(meshlets.reduce((sum, { indices }) => sum + indices.length, 0));
  let at = 0;
  for (const { vertices, indices } of meshlets) {
    for (let i = 0; i < indices.length; i++) joined[at++] = vertices[indices[i]];
  }
  return excerptOf(surface, joined);
}

/** A sphere that holds all of these. */
export function sphereAround(spheres: Vec4[]): Vec4 {
  const box = emptyBounds();
  for (const [x, y, z, radius] of spheres) {
    includePoint(box, x - radius, y - radius, z - radius);
    includePoint(box, x + radius, y + radius, z + radius);
  }
  const center = centerOf(box);
  const reaches = spheres.map(([x, y, z, radius]) => vec3.distance(center, [x, y, z]) + radius);
  // A little more, so that it still holds them in single precision.
  return [...center, reaches.reduce((a, b) => Math.max(a, b)) * 1.0001];
}

export function cutIntoMeshlets(surface: Surface, excerpt: Excerpt): Meshlet[] {
  const { stride, vertices: all } = surface;
  const buffers = MeshoptClusterizer.buildMeshlets(
    excerpt.indices,
    excerpt.vertices,
    stride,
    MESHLET_SIZE,
    MESHLET_SIZE,
  );
  return Array.from({ length: buffers.meshletCount }, (_, number) => {
    const { vertices, triangles } = MeshoptClusterizer.extractMeshlet(buffers, number);
    const box = emptyBounds();
    for (let i = 0; i < vertices.length; i++) {
      const at = (vertices[i] = excerpt.origins[vertices[i]]) * stride;
      includePoint(box, all[at], all[at + 1], all[at + 2]);
    }
    const bound = excerpt.bound ?? {
      error: 0,
      sphere: [...centerOf(box), vec3.length(sizeOf(box)) / 2],
    };
    return { vertices, indices: triangles, box, bound };
  });
}
