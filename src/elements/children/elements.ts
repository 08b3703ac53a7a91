import { lazy } from '../../base/lazy.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { ModelApi } from '../content/model-api.js';
import {
  ASSET_ATTRIBUTES,
  GROUP_ATTRIBUTES,
  LIGHT_ATTRIBUTES,
  MATERIAL_ATTRIBUTES,
  MEASURE_ATTRIBUTES,
  NODE_ATTRIBUTES,
  PRIMITIVE_ATTRIBUTES,
} from './attribute-tables.js';
import { childElement, noteChange } from './child-element.js';

/** Gives the facade of each asset that has loaded. */
export const assetModels = new WeakMap<Element, () => ModelApi | undefined>();

/**
 * A light, added to the environment's. As a direct child of `<taos-model>` it stays put while
 * `auto-rotate` turns the content.
 *
 * @tag taos-light
 */
export class TaosLight extends childElement(LIGHT_ATTRIBUTES, () =>
  lazy(() => import('./drivers/light.js')),
) {}

/**
 * A shape with a material. By default it is centred on its origin and fits a 1 m cube.
 *
 * @tag taos-primitive
 * @fires {PointerEvent} click - It was clicked or tapped, without a drag. Bubbles.
 * @fires {PointerEvent} pointerenter - The pointer came over it or one of its children.
 * @fires {PointerEvent} pointerleave - The pointer left it and its children.
 */
export class TaosPrimitive extends childElement(PRIMITIVE_ATTRIBUTES, () =>
  lazy(() => import('./drivers/primitive.js')),
) {
  #geometry: Mesh | null = null;

  /** A mesh from `taos-model/geometry`, drawn in place of `type`. Assign another to change it. */
  get geometry(): Mesh | null {
    return this.#geometry;
  }

  set geometry(mesh: Mesh | null) {
    this.#geometry = mesh ?? null;
    noteChange(this, 'geometry');
  }
}

/**
 * Moves, turns, scales and hides its children together.
 *
 * @tag taos-group
 * @fires {PointerEvent} pointerenter - The pointer came over one of its children.
 * @fires {PointerEvent} pointerleave - The pointer left its children.
 */
export class TaosGroup extends childElement(GROUP_ATTRIBUTES, () =>
  lazy(() => import('./drivers/group.js')),
) {}

/**
 * One more model in the scene. `<taos-node>` and `<taos-material>` inside it apply to it.
 *
 * @tag taos-asset
 * @fires {CustomEvent<{ url: string }>} load - The model has joined the scene.
 * @fires {CustomEvent<{ type: 'loadfailure', code: string, message: string, sourceError: Error }>} error - The model cannot be shown. The rest of the scene is unaffected.
 * @fires {PointerEvent} click - It was clicked or tapped, without a drag. Bubbles.
 * @fires {PointerEvent} pointerenter - The pointer came over it or one of its children.
 * @fires {PointerEvent} pointerleave - The pointer left it and its children.
 */
export class TaosAsset extends childElement(ASSET_ATTRIBUTES, () =>
  lazy(() => import('./drivers/asset.js')),
) {
  /** Its materials and nodes, from `load` on. */
  get model(): ModelApi | undefined {
    return assetModels.get(this)?.();
  }
}

/**
 * Stands for a node of the enclosing model or asset. Its attributes override the node's, even
 * while that is animated, until they are removed. Its children ride on the node.
 *
 * @tag taos-node
 * @fires {PointerEvent} click - The node or one below it was clicked or tapped, without a drag. Bubbles.
 * @fires {PointerEvent} pointerenter - The pointer came over the node or one below it.
 * @fires {PointerEvent} pointerleave - The pointer left them.
 */
export class TaosNode extends childElement(NODE_ATTRIBUTES, () =>
  lazy(() => import('./drivers/node.js')),
) {}

/**
 * Overrides materials of the enclosing model or asset, even while they are animated, until it is
 * removed. Inside a `<taos-node>`, it applies only to that node and those below it. An absent attribute
 * leaves the file's value.
 *
 * @tag taos-material
 */
export class TaosMaterial extends childElement(MATERIAL_ATTRIBUTES, () =>
  lazy(() => import('./drivers/material.js')),
) {}

/** Gives the lengths of each measure that is on a stage. */
export const readings = new WeakMap<
  Element,
  () => { distance: number | null; angle: number | null }
>();

/**
 * A dimension line between two places, or with `via` the angle between them. The element is the label,
 * and its own text replaces the number.
 *
 * @tag taos-measure
 */
export class TaosMeasure extends childElement(MEASURE_ATTRIBUTES, () =>
  lazy(() => import('./drivers/measure.js')),
) {
  constructor() {
    super();
    this.attachShadow({ mode: 'open' });
  }

  /** From `from` to `to`, in metres. Null until both are known. */
  get distance(): number | null {
    return readings.get(this)?.().distance ?? null;
  }

  /** At `via`, in degrees. Null without one. */
  get angle(): number | null {
    return readings.get(this)?.().angle ?? null;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'taos-group': TaosGroup;
    'taos-asset': TaosAsset;
    'taos-node': TaosNode;
    'taos-material': TaosMaterial;
    'taos-measure': TaosMeasure;
    'taos-light': TaosLight;
    'taos-primitive': TaosPrimitive;
  }
}
