// Chooses the meshlets that are simplified together. The borders between groups stay as they are,
// so the longest and finest borders should fall inside a group.
import { centerOf, emptyBounds, includeBounds, sizeOf } from '../bounds.js';
import type { Meshlet } from './meshlets.js';
import type { Surface } from './surface.js';

const GROUP_TRIANGLES = 3072;

interface Group {
  meshlets: Meshlet[];
  triangles: number;
  /** How many points it has in common with each. */
  neighbours: Map<Group, number>;
}

function link(a: Group, b: Group, points: number): void {
  const sum = (a.neighbours.get(b) ?? 0) + points;
  a.neighbours.set(b, sum);
  b.neighbours.set(a, sum);
}

function linkNeighbours({ pointOf }: Surface, groups: Group[]): void {
  const lastUser = new Int32Array(pointOf.length).fill(-1);
  groups.forEach((group, number) => {
    for (const vertex of group.meshlets[0].vertices) {
      const other = lastUser[pointOf[vertex]];
      if (other >= 0 && other !== number) link(group, groups[other], 1);
      lastUser[pointOf[vertex]] = number;
    }
  });
}

function absorb(group: Group, other: Group): void {
  group.meshlets.push(...other.meshlets.splice(0));
  group.triangles += other.triangles;
  for (const [neighbour, points] of other.neighbours) {
    neighbour.neighbours.delete(other);
    if (neighbour !== group) link(group, neighbour, points);
  }
}

/** Has each group, the smallest first, take in the neighbour that it shares most with. */
function mergeNeighbours(groups: Group[]): Group[] {
  const grown = new Set<Group>();
  for (const group of groups.sort((a, b) => a.triangles - b.triangles)) {
    if (group.meshlets.length === 0 || grown.has(group)) continue;
    let best: Group | undefined;
    let bestScore = 0;
    for (const [other, points] of group.neighbours) {
      const triangles = group.triangles + other.triangles;
      const score = points / Math.sqrt(other.triangles);
      if (triangles <= GROUP_TRIANGLES && score > bestScore) [best, bestScore] = [other, score];
    }
    if (best) absorb(group, best);
    if (best) grown.add(group);
  }
  return grown.size > 0 ? mergeNeighbours(groups.filter((it) => it.meshlets.length > 0)) : groups;
}

/** For groups that do not touch, such as the bolts of one mesh. */
function mergeByPlace(groups: Group[]): Meshlet[][] {
  if (groups.length === 0) return [];
  if (groups.reduce((sum, { triangles }) => sum + triangles, 0) <= GROUP_TRIANGLES) {
    return [groups.flatMap(({ meshlets }) => meshlets)];
  }
  const bounds = emptyBounds();
  for (const { meshlets } of groups) includeBounds(bounds, meshlets[0].box);
  const sides = sizeOf(bounds);
  const axis = sides.indexOf(Math.max(...sides));
  const placeOf = ({ meshlets }: Group): number => centerOf(meshlets[0].box)[axis];
  groups.sort((a, b) => placeOf(a) - placeOf(b));
  const half = groups.length >> 1;
  return [...mergeByPlace(groups.slice(0, half)), ...mergeByPlace(groups.slice(half))];
}

export function groupMeshlets(surface: Surface, meshlets: Meshlet[]): Meshlet[][] {
  const singles = meshlets.map((meshlet): Group => ({
    meshlets: [meshlet],
    triangles: meshlet.indices.length / 3,
    neighbours: new Map(),
  }));
  linkNeighbours(surface, singles);
  const groups = mergeNeighbours(singles);
  const isSmall = ({ triangles }: Group): boolean => triangles < GROUP_TRIANGLES / 2;
  return [
    ...groups.filter((group) => !isSmall(group)).map((group) => group.meshlets),
    ...mergeByPlace(groups.filter(isSmall)),
  ];
}
