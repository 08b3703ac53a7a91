import { lazy } from '../../base/lazy.js';
import type { Material } from '../../scene/material.js';
import type { ModelData } from '../../scene/model-data.js';
import type { Model } from '../../scene/model.js';
import type { Part, SceneNode } from '../../scene/node.js';
import type { Stage } from '../stage.js';

/** A node as its file has it. `modelIndex` is 0 for the host's model, and counts assets from 1. */
interface NodeOrigin {
  model: Model;
  modelIndex: number;
  nodeIndex: number;
}

const assetsByStage = new WeakMap<Stage, Map<Element, Model>>();

/** For each part that a look or a line was made from one of a model's, that one. */
export const plainParts = new WeakMap<Part, Part>();

export function plainPartOf(part: Part): Part {
  return plainParts.get(part) ?? part;
}

export function setAssetModel(stage: Stage, asset: Element, model: Model | undefined): void {
  const assets = assetsByStage.get(stage) ?? new Map<Element, Model>();
  assetsByStage.set(stage, assets);
  if (model) assets.set(asset, model);
  else assets.delete(asset);
}

/** By model index. An asset keeps its place while it loads. */
export function modelsOf(stage: Stage): (Model | undefined)[] {
  const assets = assetsByStage.get(stage);
  if (!assets) return [stage.model];
  const elements = new Set([...stage.host.querySelectorAll('taos-asset'), ...assets.keys()]);
  return [stage.model, ...[...elements].map((element) => assets.get(element))];
}

/** The host's model and the assets' that have loaded, in no order. */
export function loadedModelsOf(stage: Stage): Model[] {
  return [...(stage.model ? [stage.model] : []), ...(assetsByStage.get(stage)?.values() ?? [])];
}

/** Await it before showing a file, so that its lamps cannot burn out even the first picture. */
export async function expectLamps(stage: Stage, data: ModelData | undefined): Promise<void> {
  if (!data?.lights.length) return;
  await stage.use(
    lazy(() => import('./lamp-dimmer.js')),
    ({ dimLamps }) => dimLamps(stage),
  );
}

/** Whether any part of the model has the material in the present variant. */
export function isInUse({ nodes }: Model, material: Material): boolean {
  return nodes.some(({ shape }) =>
    shape?.parts.some((part) => plainPartOf(part).material === material),
  );
}

/** Undefined for the node of a child element. */
export function originOf(stage: Stage, node: SceneNode): NodeOrigin | undefined {
  for (const [modelIndex, model] of modelsOf(stage).entries()) {
    const nodeIndex = model?.nodes.indexOf(node) ?? -1;
    if (model && nodeIndex >= 0) return { model, modelIndex, nodeIndex };
  }
  return undefined;
}

/** One name for each morph target of a node; a target that has none goes by its index. */
export function morphNamesOf({ data, nodes }: Model, nodeIndex: number): string[] {
  const { mesh } = data.nodes[nodeIndex];
  const names = mesh === undefined ? [] : data.meshes[mesh].morphNames;
  return nodes[nodeIndex].morphWeights.map((_, index) => names[index] || String(index));
}
