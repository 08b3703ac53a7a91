import type { SceneNode } from '../../scene/node.js';
import { loadedModelsOf } from '../content/stage-models.js';
import type { Stage } from '../stage.js';

/** The nodes that came from files, and not from child elements. */
export function loadedNodesOf(stage: Stage): Set<SceneNode> {
  return new Set(loadedModelsOf(stage).flatMap(({ nodes }) => nodes));
}
