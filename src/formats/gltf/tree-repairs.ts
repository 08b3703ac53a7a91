import { entryOf } from '../../base/maps.js';
import type { Sliced } from '../../base/sliced.js';
import type { ModelData, NodeData } from '../../scene/model-data.js';
import { nodesBelow } from '../blank/check.js';
import type { GltfFile } from './gltf-file.js';
import { BYTES_PER_DRAW } from './nodes.js';

/** About what a track costs, when it shares its keys with another. */
const BYTES_PER_TRACK = 256;

/** How many nodes are at or below each. Refuses cycles and too great a depth, without recursion. */
function* measureSubtrees(file: GltfFile, nodes: NodeData[]): Sliced<Float64Array> {
  const sizes = new Float64Array(nodes.length);
  const heights = new Uint32Array(nodes.length);
  const nextChild = new Uint32Array(nodes.length);
  for (let root = 0; root < nodes.length; root++) {
    const path = sizes[root] ? [] : [root];
    while (path.length > 0) {
      const node = path.at(-1)!;
      const { children } = nodes[node];
      const child = children[nextChild[node]++];
      if (child === undefined) {
        sizes[node] = children.reduce((sum, below) => sum + sizes[below], 1);
        heights[node] = children.reduce((most, below) => Math.max(most, heights[below]), 0) + 1;
        file.context.check('maxDepth', heights[node], `nodes[${node}]`);
        path.pop();
      } else if (!sizes[child]) {
        if (nextChild[child] > 0) {
          const cycle = [...path.slice(path.indexOf(child)), child];
          if (cycle.length > 9) cycle.splice(4, cycle.length - 8, NaN);
          const route = cycle.join(' > ').replace('NaN', '...');
          throw file.invalid(
            `nodes[${child}]`,
            `it is its own ancestor: nodes ${route} form a cycle`,
          );
        }
        path.push(child);
      }
      yield;
    }
  }
  return sizes;
}

/** For each copy, the file's node that it was made from. */
type Originals = Map<number, number>;

/** Adds a copy of the nodes at and below `root`, and returns its index. */
function* copySubtree(
  file: GltfFile,
  { nodes, meshes }: ModelData,
  root: number,
  originals: Originals,
): Sliced<number> {
  const copy = (node: number): number => {
    const index = nodes.push(nodes[node]) - 1;
    originals.set(index, originals.get(node) ?? node);
    return index;
  };
  const first = copy(root);
  for (let at = first; at < nodes.length; at++) {
    const { children, mesh, instances } = nodes[at];
    const draws =
      mesh === undefined ? 0 : meshes[mesh].parts.length * ((instances?.length ?? 16) / 16);
    file.context.reserve(draws * BYTES_PER_DRAW, `nodes[${root}]`);
    nodes[at] = { ...nodes[at], children: children.map(copy) };
    yield;
  }
  return first;
}

/** Has clips move the copies too, and skins follow a copy where the only scene lacks the original. */
function* connectCopies(file: GltfFile, model: ModelData, originals: Originals): Sliced {
  const copiesOf = new Map<number, number[]>();
  for (const [copy, original] of originals) entryOf(copiesOf, original, () => []).push(copy);
  for (const { tracks } of model.clips) {
    for (const track of [...tracks]) {
      const { target } = track;
      if (target.kind !== 'node' && target.kind !== 'morphWeight') continue;
      for (const index of copiesOf.get(target.index) ?? []) {
        file.context.reserve(BYTES_PER_TRACK, 'animations');
        tracks.push({ ...track, target: { ...target, index } });
        yield;
      }
    }
  }
  if (model.scenes.length > 1) return;
  const shown = new Set(nodesBelow(model, model.scenes[0].nodes));
  const standIns = new Map<number, number>();
  for (const [copy, original] of originals) {
    if (shown.has(model.nodes[copy]) && !shown.has(model.nodes[original]))
      standIns.set(original, copy);
  }
  for (const skin of model.skins) {
    skin.joints = skin.joints.map((joint) => standIns.get(joint) ?? joint);
  }
}

/** Makes a forest of nodes that have two parents, and gives a file with no scene one. */
export function* untangle(file: GltfFile, model: ModelData): Sliced {
  const { nodes, scenes } = model;
  const distinct = (list: number[], place: string): number[] => {
    const once = [...new Set(list)];
    if (once.length < list.length) file.repaired(place, 'it lists a node twice');
    return once;
  };
  nodes.forEach((node, index) => (node.children = distinct(node.children, `nodes[${index}]`)));
  const sizes = yield* measureSubtrees(file, nodes);

  // The first use of a node is the node itself. Every later one gets a copy.
  const parents = new Map<number, number>();
  const copies: [list: number[], at: number][] = [];
  nodes.forEach(({ children }, parent) =>
    children.forEach((child, at) => {
      if (!parents.has(child)) parents.set(child, parent);
      else copies.push([children, at]);
    }),
  );
  if (copies.length > 0) {
    const [list, at] = copies[0];
    file.repaired(`nodes[${list[at]}]`, 'it has two parents, so the second gets a copy');
  }
  for (const [index, scene] of scenes.entries()) {
    const listed = new Set(distinct(scene.nodes, `scenes[${index}]`));
    scene.nodes = [];
    for (const node of listed) {
      let ancestor = parents.get(node);
      if (ancestor !== undefined)
        file.repaired(`scenes[${index}]`, 'it lists a node that has a parent');
      while (ancestor !== undefined && !listed.has(ancestor)) ancestor = parents.get(ancestor);
      if (ancestor === undefined) {
        scene.nodes.push(node);
        if (parents.has(node)) copies.push([scene.nodes, scene.nodes.length - 1]);
      }
      yield;
    }
  }
  const total = copies.reduce((sum, [list, at]) => sum + sizes[list[at]], nodes.length);
  file.context.check('maxNodes', total, 'nodes');

  if (scenes.length === 0) {
    if (nodes.length === 0) {
      file.context.check('maxNodes', model.meshes.length, 'meshes');
      model.meshes.forEach(({ name, morphNames }, mesh) =>
        nodes.push({ name, mesh, children: [], morphWeights: morphNames.map(() => 0) }),
      );
    }
    scenes.push({ name: '', nodes: [...nodes.keys()].filter((node) => !parents.has(node)) });
  }
  const originals: Originals = new Map();
  for (const [list, at] of copies) list[at] = yield* copySubtree(file, model, list[at], originals);
  if (originals.size > 0) yield* connectCopies(file, model, originals);
}
