import { centerOf, isEmpty } from '../../geometry/bounds.js';
import { Extent } from '../../scene/extent.js';
import { framedParts } from '../../scene/framed-parts.js';
import type { Model } from '../../scene/model.js';
import type { SceneNode } from '../../scene/node.js';
import { warnOfArgument } from '../content/arguments.js';
import { modelNodeOf, type ModelNode } from '../content/model-node.js';
import { loadedModelsOf } from '../content/stage-models.js';
import type { Stage } from '../stage.js';
import type { ChangeSource } from './events.js';
import { LOG_FOV, RADIUS } from './orbit.js';
import type { Viewer } from './viewer.js';

export type NodeChoice = ModelNode | string | Iterable<ModelNode | string> | null;

const MARGIN = 1.05;

/** Aims at what is visible of the nodes, from the present direction. */
export function frameNodes(
  { camera, stage }: Viewer,
  nodes: SceneNode[],
  source: ChangeSource,
): void {
  camera.flush();
  const extent = new Extent(nodes.flatMap((node) => framedParts(node)));
  if (isEmpty(extent.bounds)) return;
  const { goals, orbit } = camera;
  const center = centerOf(extent.bounds);
  const logFov = goals.read()[LOG_FOV];
  const tangent = Math.tan(Math.exp(logFov) / 2) * Math.min(stage.width / stage.height, 1);
  const distance = (MARGIN * extent.radiusAbout(center)) / Math.sin(Math.atan(tangent));
  goals.admit(RADIUS, distance > orbit.upper[RADIUS] ? distance : undefined);
  goals.approach = distance;
  orbit.goal.splice(RADIUS, 5, distance, logFov, ...center);
  goals.constrain();
  camera.walk?.face(center);
  stage.order.userMovedCamera();
  camera.moved(source);
}

function findIn(stage: Stage, model: Model, wanted: ModelNode | string): SceneNode | undefined {
  if (typeof wanted === 'string') return model.findNode(wanted);
  const node = model.nodes[wanted?.index];
  return modelNodeOf(stage, model, node) === wanted ? node : undefined;
}

export function frameChosen(viewer: Viewer, choice?: NodeChoice): void {
  const { stage } = viewer;
  const isList = typeof choice === 'object' && Symbol.iterator in Object(choice);
  const chosen = isList
    ? [...(choice as Iterable<ModelNode | string>)]
    : choice
      ? [choice as ModelNode]
      : [];
  const nodes = chosen.flatMap((each) => {
    const node = loadedModelsOf(stage)
      .map((model) => findIn(stage, model, each))
      .find(Boolean);
    if (!node) warnOfArgument(stage, 'frameNodes()', each, 'a node or its name');
    return node ?? [];
  });
  frameNodes(viewer, chosen.length > 0 ? nodes : [stage.content], 'automatic');
}
