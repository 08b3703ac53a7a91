import {
  emptyBounds,
  includeTransformed,
  isEmpty,
  sizeOf,
  type Bounds,
} from '../geometry/bounds.js';
import { framedBounds } from './extent.js';
import type { SceneNode } from './node.js';

/** A baked shadow is at least this many times wider than it is thick. */
const FLATNESS = 100;

function flatBlendedBounds({ shape, children, worldMatrix }: SceneNode): Bounds | undefined {
  if (!shape || shape.skin || shape.instances || children.length > 0) return;
  if (!shape.parts.every(({ material }) => material.alphaMode === 'blend')) return;
  const bounds = emptyBounds();
  for (const { mesh } of shape.parts) includeTransformed(bounds, mesh.bounds, worldMatrix);
  const size = sizeOf(bounds);
  return Math.max(...size) >= FLATNESS * Math.min(...size) ? bounds : undefined;
}

/**
 * Finds the see-through sheets that product models carry as a shadow on the floor or the wall
 * behind them, by model-viewer's rule, and takes them out of the framing.
 */
export function unframeBakedShadows(root: SceneNode): SceneNode[] {
  const sheets = new Map<SceneNode, Bounds>();
  root.update();
  root.traverse((node) => {
    const bounds = node.framed && flatBlendedBounds(node);
    if (bounds) sheets.set(node, bounds);
  });
  if (sheets.size === 0) return [];

  for (const node of sheets.keys()) node.framed = false;
  const rest = framedBounds(root);
  const size = sizeOf(rest);
  for (const [node, { min, max }] of sheets) {
    const covers = (axis: number): boolean =>
      min[axis] <= rest.min[axis] && max[axis] >= rest.max[axis];
    const backs = (axis: number): boolean => min[axis] < rest.min[axis] + size[axis] / FLATNESS;
    const isShadow = covers(0) && ((backs(1) && covers(2)) || (backs(2) && covers(1)));
    node.framed = isEmpty(rest) || !isShadow;
  }
  return [...sheets.keys()].filter((node) => !node.framed);
}
