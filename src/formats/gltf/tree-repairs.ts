import type { ModelData, NodeData } from '../../scene/model-data.js';
import type { Sliced } from '../model-reader.js';
import type { GltfFile } from './gltf-file.js';
import { BYTES_PER_DRAW } from './nodes.js';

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

/** Adds a copy of the nodes at and below `root`, and returns its index. */
function* copySubtree(file: GltfFile, { nodes, meshes }: ModelData, root: number): Sliced<number> {
  const first = nodes.push(nodes[root]) - 1;
  for (let at = first; at < nodes.length; at++) {
    const { children, mesh, instances } = nodes[at];
    const draws =
      mesh === undefined ? 0 : meshes[mesh].parts.length * ((instances?.length ?? 16) / 16);
    file.context.reserve(draws * BYTES_PER_DRAW, `nodes[${root}]`);
    nodes[at] = { ...nodes[at], children: children.map((child) => nodes.push(nodes[child]) - 1) };
    yield;
  }
  return first;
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
  for (const [list, at] of copies) list[at] = yield* copySubtree(file, model, list[at]);
}
