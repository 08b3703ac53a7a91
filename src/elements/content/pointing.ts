import type { Stage } from '../stage.js';
import { modelApiOf } from './model-api.js';
import type { ModelMaterial } from './model-material.js';
import { modelNodeOf, type ModelNode } from './model-node.js';
import { originOf, plainPartOf } from './stage-models.js';
import { surfaceIdOf } from './surface-id.js';
import { vector2D, vector3D, type Vector2D, type Vector3D } from './vector-objects.js';
import { hitAtClientPoint } from './view-rays.js';

// Each takes a point of the viewport, such as an event's clientX and clientY.

export interface SurfacePoint {
  /** These two are in scene space, and print as a hotspot's `data-position` and `data-normal`. */
  position: Vector3D;
  normal: Vector3D;
  uv: Vector2D | null;
  /** Counts `<taos-asset>` elements from 1, and is 0 for anything else. */
  modelIndex: number;
}

export function positionAndNormalFromPoint(
  stage: Stage,
  x: number,
  y: number,
): SurfacePoint | null {
  const hit = hitAtClientPoint(stage, x, y);
  if (!hit) return null;
  return {
    position: vector3D(hit.point),
    normal: vector3D(hit.normal),
    uv: hit.uv && vector2D(hit.uv),
    modelIndex: originOf(stage, hit.node)?.modelIndex ?? 0,
  };
}

export function materialFromPoint(stage: Stage, x: number, y: number): ModelMaterial | null {
  const hit = hitAtClientPoint(stage, x, y);
  const model = hit && originOf(stage, hit.node)?.model;
  if (!hit || !model || model.data.draft) return null;
  return modelApiOf(stage, model)!.materials[
    model.materials.indexOf(plainPartOf(hit.part).material)
  ];
}

export function nodeFromPoint(stage: Stage, x: number, y: number): ModelNode | null {
  const node = hitAtClientPoint(stage, x, y)?.node;
  const model = node && originOf(stage, node)?.model;
  return model && modelApiOf(stage, model) ? modelNodeOf(stage, model, node) : null;
}

export function surfaceFromPoint(stage: Stage, x: number, y: number): string | null {
  const hit = hitAtClientPoint(stage, x, y);
  return hit && surfaceIdOf(stage, hit);
}
