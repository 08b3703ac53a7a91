// Whether a model shows anything at all. For nearly every file the first triangle says so.
import { lazy } from '../../base/lazy.js';
import { inBlocks, type Sliced } from '../../base/sliced.js';
import { sizeOf } from '../../geometry/bounds.js';
import { cornerCountOf, type Mesh } from '../../geometry/mesh.js';
import type { Material } from '../../scene/material.js';
import type { ModelData, NodeData, PartData } from '../../scene/model-data.js';
import type { ReadContext } from '../model-reader.js';

/** Squares of lengths near this overflow the GPU's floats. One stray vertex is the usual cause. */
const MAX_SIZE = 1e18;

/** Whether a matrix, from offset `at`, leaves no area: two of its three axes have no length. */
export function flattens(matrix: ArrayLike<number>, at = 0): boolean {
  return [at, at + 4, at + 8].filter((i) => matrix[i] || matrix[i + 1] || matrix[i + 2]).length < 2;
}

export function hasNoScale({ matrix, scale }: NodeData): boolean {
  return matrix ? flattens(matrix) : !!scale && scale.filter(Boolean).length < 2;
}

export function isClear({ alphaMode, alphaCutoff, baseColor }: Material, mesh: Mesh): boolean {
  if (alphaMode === 'opaque') return false;
  const hides = (alpha: number): boolean => (alphaMode === 'mask' ? alpha < alphaCutoff : !alpha);
  const alpha = baseColor[3];
  const { color } = mesh.attributes;
  return hides(alpha) || !!color?.every((level, i) => i % 4 < 3 || hides(alpha * level));
}

/** Whether it has a point, a line with a length or a triangle with an area. */
export function* hasExtent(mesh: Mesh): Sliced<boolean> {
  const { topology, indices, attributes } = mesh;
  const count = cornerCountOf(mesh);
  if (topology === 'points' || mesh.morphTargets?.length || mesh.influences) return count > 0;
  const size = topology === 'lines' ? 2 : 3;
  const edge = (from: number, step: number, axis: number): number =>
    attributes.position[(indices?.[from + step] ?? from + step) * 3 + (axis % 3)] -
    attributes.position[(indices?.[from] ?? from) * 3 + (axis % 3)];
  let found = false;
  yield* inBlocks(count, (start, end) => {
    for (let at = start; at < end && !found; at += size) {
      for (let axis = 0; axis < 3; axis++) {
        found ||=
          size === 2
            ? edge(at, 1, axis) !== 0
            : edge(at, 1, axis) * edge(at, 2, axis + 1) !==
              edge(at, 2, axis) * edge(at, 1, axis + 1);
      }
    }
  });
  return found;
}

/** The nodes at and below `roots`, but none at or below one that `stops`. */
export function nodesBelow(
  { nodes }: ModelData,
  roots: number[],
  stops?: (node: NodeData) => unknown,
): NodeData[] {
  const found: NodeData[] = [];
  const queue = [...roots];
  for (const index of queue) {
    const node = nodes[index];
    if (stops?.(node)) continue;
    found.push(node);
    for (const child of node.children) queue.push(child);
  }
  return found;
}

export function partsOf({ meshes }: ModelData, { mesh }: NodeData): PartData[] {
  return mesh === undefined ? [] : meshes[mesh].parts;
}

/** Whether the default scene, at rest, covers any pixel. What is in its images is not known yet. */
export function* showsAnything(model: ModelData): Sliced<boolean> {
  const roots = model.scenes[model.defaultScene].nodes;
  const tried = new Set<PartData>();
  for (const node of nodesBelow(model, roots, (node) => node.hidden || hasNoScale(node))) {
    if (node.instances?.every((_, at, all) => at % 16 > 0 || flattens(all, at))) continue;
    for (const part of partsOf(model, node)) {
      if (tried.has(part)) continue;
      tried.add(part);
      const { mesh, material } = part;
      if (!isClear(model.materials[material], mesh) && (yield* hasExtent(mesh))) return true;
    }
    yield;
  }
  return false;
}

/** A file with content never gives an empty picture in silence. */
export async function revealIfBlank(model: ModelData, context: ReadContext): Promise<void> {
  const isVast = ({ mesh }: PartData): boolean => Math.max(...sizeOf(mesh.bounds)) > MAX_SIZE;
  if (model.meshes.some(({ parts }) => parts.some(isVast))) {
    context.warn(
      'left-out',
      `a mesh is over ${MAX_SIZE.toExponential()} units across, which may show as nothing`,
    );
  }
  if (await context.run(showsAnything(model))) return;
  await context.run((await lazy(() => import('./reveal.js'))).reveal(model, context));
}
