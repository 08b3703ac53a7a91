// Takes a model from its file's units and up axis to metres with +Y up.
import { entryOf } from '../base/maps.js';
import type { Quat } from '../base/vectors.js';
import type { ModelData, NodeData } from '../scene/model-data.js';
import type { LoadOptions } from './load-options.js';

const METERS_PER_UNIT = new Map([
  ['m', 1],
  ['cm', 0.01],
  ['mm', 0.001],
  ['in', 0.0254],
  ['ft', 0.3048],
]);

/** Each is a turn about X, which stays to the right. */
const TURNS = new Map<string, Quat>([
  ['y', [0, 0, 0, 1]],
  ['z', [-Math.SQRT1_2, 0, 0, Math.SQRT1_2]],
  ['-y', [1, 0, 0, 0]],
]);

/**
 * Puts the model below a node that scales and turns it, so that its own nodes keep their numbers
 * and their animation. What `options` give overrides the file's own `space`.
 */
export function inMetersYUp(
  { space, ...model }: ModelData,
  { units = 'auto', upAxis = 'auto' }: LoadOptions,
): ModelData {
  const size = METERS_PER_UNIT.get(units) ?? space?.metersPerUnit ?? 1;
  const rotation = TURNS.get(upAxis) ?? TURNS.get(space?.upAxis ?? 'y')!;
  if (size === 1 && rotation[3] === 1) return model;

  const scenesOfRoots = new Map<number, number[]>([...model.nodes.keys()].map((at) => [at, []]));
  for (const { children } of model.nodes) for (const child of children) scenesOfRoots.delete(child);
  model.scenes.forEach(({ nodes }, scene) => {
    for (const root of nodes) scenesOfRoots.get(root)?.push(scene);
  });

  // Scenes may share roots, and a node has one parent. So each set of scenes gets a node.
  const nodes = [...model.nodes];
  const scenes = model.scenes.map((scene) => ({ ...scene, nodes: [] as number[] }));
  const parents = new Map<string, NodeData>();
  for (const root of new Set([
    ...model.scenes.flatMap((scene) => scene.nodes),
    ...scenesOfRoots.keys(),
  ])) {
    const shownIn = scenesOfRoots.get(root) ?? [];
    const parent = entryOf(parents, shownIn.join(), () => {
      const node: NodeData = { name: '', children: [], rotation, scale: [size, size, size] };
      for (const scene of shownIn) scenes[scene].nodes.push(nodes.length);
      nodes.push(node);
      return node;
    });
    parent.children.push(root);
  }
  return { ...model, nodes, scenes };
}
