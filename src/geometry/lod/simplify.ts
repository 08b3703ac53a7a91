import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { type AttributeName, VERTEX_ATTRIBUTES } from '../attributes.js';
import type { Excerpt } from './meshlets.js';
import { offsetOf } from './patch.js';
import type { Surface } from './surface.js';

/** The share of its triangles that each level keeps, and the most that is worth a level. */
const KEPT = 0.4;
const MOST_KEPT = 0.8;

/** Flags of meshoptimizer's. */
const LOCK = 1;
const KEEP_SEAM = 2;

/** A change of 1 over this, along an edge, counts as an error of that edge's length. */
const WEIGHTS: Partial<Record<AttributeName, number>> = { normal: 1, color: 1, detail: 1 };

/** meshoptimizer's error is a mean over the faces around a vertex. On smooth shapes, no point is this much farther. */
const PEAK_OVER_MEAN = 1.75;
/** Where an open edge moves, it may part from another mesh's. A gap shows long before it is a pixel wide. */
const OPEN_EDGE_PENALTY = 8;
/** Without normals, facets show until they are this much flatter than the silhouette needs. */
const FACET_PENALTY = 32;
/** Smoothing loses less of the area than this. More means that whole leaves or wires are gone. */
const MOST_AREA_LOST = 0.2;

/** The area of triangles whose corners have `width` numbers, 2 or 3, from `offset` on. */
function areaOf(
  vertices: Float32Array,
  indices: Uint32Array,
  stride: number,
  offset = 0,
  width = 3,
): number {
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = indices[i] * stride + offset;
    const b = indices[i + 1] * stride + offset;
    const c = indices[i + 2] * stride + offset;
    let [uu, vv, uv] = [0, 0, 0];
    for (let k = 0; k < width; k++) {
      const u = vertices[b + k] - vertices[a + k];
      const v = vertices[c + k] - vertices[a + k];
      uu += u * u;
      vv += v * v;
      uv += u * v;
    }
    area += Math.sqrt(Math.max(uu * vv - uv * uv, 0)) / 2;
  }
  return area;
}

/** A weight for each number of a vertex. A texture that slides counts as a surface that moves as far. */
function weightsFor(surface: Surface, { vertices, indices }: Excerpt): number[] {
  const { attributes, stride, uvOffsets } = surface;
  return attributes.flatMap((name) => {
    const offset = offsetOf(attributes, name);
    const uvArea = uvOffsets.includes(offset) && areaOf(vertices, indices, stride, offset, 2);
    const weight = uvArea ? Math.sqrt((KEPT * indices.length) / 6 / uvArea) : (WEIGHTS[name] ?? 0);
    return Array<number>(VERTEX_ATTRIBUTES[name].components).fill(weight);
  });
}

export interface Simplified {
  indices: Uint32Array;
  error: number;
}

/** With `loosely`, open edges and the seams of textures may move too. */
function attempt(
  surface: Surface,
  excerpt: Excerpt,
  shared: Uint8Array,
  loosely: boolean,
): Simplified | undefined {
  const { stride, pointOf, onBorder, onSeam } = surface;
  const { vertices, indices, origins } = excerpt;
  const locks = new Uint8Array(origins.length);
  let locked = 0;
  let opened = false;
  for (let i = 0; i < locks.length; i++) {
    const point = pointOf[origins[i]];
    const isLocked = shared[point] || (onBorder[point] && !loosely);
    locks[i] = isLocked ? LOCK : onSeam[point] && !loosely ? KEEP_SEAM : 0;
    if (isLocked && point === origins[i]) locked++;
    opened ||= !isLocked && onBorder[point] > 0;
  }
  // Each locked point keeps about one triangle, for which the rest should not pay.
  const count = indices.length / 3;
  const wanted = Math.ceil(locked + KEPT * (count - locked));
  if (wanted > MOST_KEPT * count) return undefined;

  const [kept, reported] = MeshoptSimplifier.simplifyWithAttributes(
    indices,
    vertices,
    stride,
    vertices,
    stride,
    weightsFor(surface, excerpt),
    locks,
    wanted * 3,
    Infinity,
    ['ErrorAbsolute', 'ErrorClamped', 'Permissive', 'PreserveFolds'],
  );
  if (kept.length === 0 || kept.length > MOST_KEPT * indices.length) return undefined;

  const area = areaOf(vertices, indices, stride);
  const lost = area - areaOf(vertices, kept, stride);
  const facet = Math.sqrt((3 * area) / kept.length);
  const error = Math.max(
    reported * PEAK_OVER_MEAN,
    opened ? Math.min(reported * OPEN_EDGE_PENALTY, facet) : 0,
    surface.attributes.includes('normal') ? 0 : Math.min(reported * FACET_PENALTY, facet / 2),
    lost > MOST_AREA_LOST * area ? Math.sqrt(lost) : 0,
  );
  return Number.isFinite(error) ? { indices: kept, error } : undefined;
}

/**
 * Simplifies an excerpt but for its `shared` points, if that leaves far fewer triangles. Open edges
 * may move only in a `whole` mesh.
 */
export function simplify(
  surface: Surface,
  excerpt: Excerpt,
  shared: Uint8Array,
  whole: boolean,
): Simplified | undefined {
  const { pointOf, onBorder, onSeam } = surface;
  const isHeld = (vertex: number): boolean =>
    !shared[pointOf[vertex]] && onBorder[pointOf[vertex]] + onSeam[pointOf[vertex]] > 0;
  const strict = attempt(surface, excerpt, shared, false);
  const loose = whole && excerpt.origins.some(isHeld) && attempt(surface, excerpt, shared, true);
  // On a smooth surface this product is the same at every level.
  const costOf = ({ indices, error }: Simplified): number => indices.length * error;
  return loose && (!strict || costOf(loose) < costOf(strict)) ? loose : strict;
}
