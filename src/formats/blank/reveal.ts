// Mends a model that would show nothing, or says why it does. Nodes and meshes keep their numbers.
import type { Sliced } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import type { Material } from '../../scene/material.js';
import type { ModelData, NodeData, TrackTarget } from '../../scene/model-data.js';
import type { ReadContext } from '../model-reader.js';
import { hasExtent, hasNoScale, isClear, nodesBelow, partsOf, showsAnything } from './check.js';

const hasParts = (model: ModelData, roots: number[]): boolean =>
  nodesBelow(model, roots).some((node) => partsOf(model, node).length > 0);

/** Finds meshes for a default scene that has none, and says where. */
function fillScene(model: ModelData, context: ReadContext): string | undefined {
  const { scenes, nodes, meshes } = model;
  const other = scenes.findIndex((scene) => hasParts(model, scene.nodes));
  if (other >= 0) {
    model.defaultScene = other;
    return `its default scene has no meshes, so scenes[${other}] is shown`;
  }
  const roots = scenes[model.defaultScene].nodes;
  const children = new Set(nodes.flatMap((node) => node.children));
  const strays = [...nodes.keys()].filter((node) => !children.has(node) && hasParts(model, [node]));
  for (const stray of strays) roots.push(stray);
  if (strays.length > 0) return 'its meshes are in no scene, so all are shown';

  const drawable = [...meshes.entries()].filter(([, { parts }]) => parts.length > 0);
  context.check('maxNodes', nodes.length + drawable.length, 'meshes');
  for (const [mesh, { name }] of drawable) roots.push(nodes.push({ name, mesh, children: [] }) - 1);
  return drawable.length > 0 ? 'its meshes are on no node, so all are shown' : undefined;
}

/** Whether a track could bring something into view. */
function mayReveal(target: TrackTarget): boolean {
  return 'property' in target && /^(scale|visible|baseColor|alphaCutoff)$/.test(target.property);
}

function restoreScale(node: NodeData): void {
  if (node.matrix) node.position = node.matrix.slice(12, 15) as Vec3;
  const length = node.scale?.find(Boolean) ?? 1;
  node.scale = [length, length, length];
  delete node.matrix;
}

/** Returns whether any material was clear. One with a map keeps its mode, for the map's cut-outs. */
function makeOpaque(model: ModelData, nodes: NodeData[]): boolean {
  const parts = [...new Set(nodes.flatMap((node) => partsOf(model, node)))];
  const clear = parts.filter(({ material, mesh }) => isClear(model.materials[material], mesh));
  for (const part of clear) {
    const material = model.materials[part.material];
    material.baseColor[3] = 1;
    if (!material.textures.baseColor || isClear(material, part.mesh)) material.alphaMode = 'opaque';
  }
  return clear.length > 0;
}

/** Why nothing can be shown where that is the file's own choice or cannot be mended, if it is so. */
function* lastingCause(model: ModelData, unhidden: NodeData[]): Sliced<string | undefined> {
  const parts = new Set(unhidden.flatMap((node) => partsOf(model, node)));
  if (model.clips.some(({ tracks }) => tracks.some(({ target }) => mayReveal(target)))) {
    return 'at rest its meshes are hidden, of no size or transparent, until a clip plays';
  }
  if (parts.size === 0) return 'KHR_node_visibility hides all its meshes';
  const isCutAway = ({ alphaMode, alphaCutoff }: Material): boolean =>
    alphaMode === 'mask' && alphaCutoff > 1;
  if ([...parts].every(({ material }) => isCutAway(model.materials[material]))) {
    return 'every material has an alphaCutoff above 1';
  }
  for (const { mesh } of parts) if (yield* hasExtent(mesh)) return undefined;
  return 'its faces have no area, and its lines no length';
}

export function* reveal(model: ModelData, context: ReadContext): Sliced {
  const roots = (): number[] => model.scenes[model.defaultScene].nodes;
  const explain = (cause: string): void => context.warn('left-out', `nothing is shown: ${cause}`);
  if (!hasParts(model, roots())) {
    const repair = fillScene(model, context);
    if (!repair) return explain(model.meshes.length ? 'its meshes are empty' : 'it has no meshes');
    context.warn('repaired', repair);
    if (yield* showsAnything(model)) return;
  }

  const unhidden = nodesBelow(model, roots(), ({ hidden }) => hidden);
  const cause = yield* lastingCause(model, unhidden);
  if (cause) return explain(cause);

  const sized = nodesBelow(model, roots(), (node) => node.hidden || hasNoScale(node));
  if (!sized.some((node) => partsOf(model, node).length > 0)) {
    unhidden.filter(hasNoScale).forEach(restoreScale);
    context.warn('repaired', 'all its meshes have a scale of 0, which is ignored');
    if (yield* showsAnything(model)) return;
  }
  if (makeOpaque(model, unhidden)) {
    context.warn('repaired', 'all its materials are fully transparent, so they are made opaque');
    if (yield* showsAnything(model)) return;
  }
  explain('its meshes or their instances have no size');
}
