import type { Model } from '../../scene/model.js';
import type { SceneNode } from '../../scene/node.js';
import type { Hit } from '../../scene/picking.js';
import type { Stage } from '../stage.js';
import { originOf } from './stage-models.js';

// A surface id names a point on a triangle, in model-viewer's format:
//   [model] mesh primitive vertex vertex vertex weight weight weight
// That cannot tell the copies of a mesh apart, so for all but one of them `node instance` follows.

/** The node that model-viewer takes a mesh to mean: it searches depth first, from the last child. */
export function firstNodeWith({ data, nodes, root }: Model, mesh: number): SceneNode | undefined {
  const candidates = new Set(nodes.filter((_, index) => data.nodes[index].mesh === mesh));
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (candidates.has(node)) return node;
    for (const child of node.children) stack.push(child);
  }
  return undefined;
}

/** Null where the hit is on no triangle of a file. */
export function surfaceIdOf(stage: Stage, hit: Hit): string | null {
  const origin = originOf(stage, hit.node);
  if (!origin || hit.cap || hit.line) return null;
  const { model, modelIndex, nodeIndex } = origin;
  const mesh = model.data.nodes[nodeIndex].mesh!;
  const weights = hit.barycentrics.map((weight) => weight.toFixed(3));
  const id = [mesh, hit.partIndex, ...hit.vertices, ...weights];
  const isCopy = hit.instance > 0 || firstNodeWith(model, mesh) !== hit.node;
  if (isCopy) id.push(nodeIndex, hit.instance);
  return (isCopy || modelIndex > 0 ? [modelIndex, ...id] : id).join(' ');
}
