import type { Draw, Instance } from './draw.js';

// Of two faces in one plane, the one drawn later shows. So the order of drawing follows the scene's
// tree, and not the order in which its parts came.

export const inTreeOrder = (a: Instance, b: Instance): number => a.rank - b.rank;

/** By pipeline, then by textures. Each of those comes where its first instance does in the tree. */
export function sortDraws(draws: Draw[]): Draw[] {
  const ranks = new Map<object, number>();
  for (const draw of draws) {
    const first = draw.instances.reduce((least, { rank }) => Math.min(least, rank), Infinity);
    for (const key of [draw.variant, draw.binding, draw]) {
      ranks.set(key, Math.min(ranks.get(key) ?? first, first));
    }
  }
  const compare = (a: object, b: object): number => ranks.get(a)! - ranks.get(b)!;
  return draws.sort(
    (a, b) => compare(a.variant, b.variant) || compare(a.binding, b.binding) || compare(a, b),
  );
}
