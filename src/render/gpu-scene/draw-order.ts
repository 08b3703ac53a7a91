import { partitionPoint } from '../../base/search.js';
import type { SceneNode } from '../../scene/node.js';
import type { Draw, Instance, Variant } from './draw.js';

// Of two faces in one plane, the one drawn later shows. So the order of drawing follows the scene's
// tree, and not the order in which its parts came.

function depthOf({ parent }: SceneNode): number {
  return parent ? depthOf(parent) + 1 : 0;
}

/** Both must be in the scene. A node comes before those below it. */
export function inTreeOrder(first: Instance, second: Instance): number {
  let a = first.node;
  let b = second.node;
  const deeper = a.parent === b.parent ? 0 : depthOf(a) - depthOf(b);
  for (let i = deeper; i > 0; i--) a = a.parent!;
  for (let i = deeper; i < 0; i++) b = b.parent!;
  while (a.parent !== b.parent) {
    a = a.parent!;
    b = b.parent!;
  }
  return a.addedAt - b.addedAt || deeper || first.rank - second.rank;
}

/** How many of `instances`, which are in the tree's order, come before this one. */
export function placeIn(instances: Instance[], instance: Instance): number {
  return partitionPoint(instances.length, (i) => inTreeOrder(instances[i], instance) < 0);
}

/** By `variantOf`, then by textures. Each of those comes where its first instance does in the tree. */
export function sortDraws(draws: Draw[], variantOf: (draw: Draw) => Variant): Draw[] {
  const ranks = new Map<object, number>();
  const rankOf = (key: object): number => ranks.get(key) ?? ranks.set(key, ranks.size).get(key)!;
  return draws
    .sort((a, b) => inTreeOrder(a.instances[0], b.instances[0]))
    .map((draw) => ({ draw, variant: rankOf(variantOf(draw)), binding: rankOf(draw.binding) }))
    .sort((a, b) => a.variant - b.variant || a.binding - b.binding)
    .map(({ draw }) => draw);
}
