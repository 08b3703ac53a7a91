import { lazy } from '../../base/lazy.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { ModelApi } from '../content/model-api.js';
import {
  ASSET_ATTRIBUTES,
  GROUP_ATTRIBUTES,
  LIGHT_ATTRIBUTES,
  MATERIAL_ATTRIBUTES,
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
 * @attr {'directional' | 'point' | 'spot' | 'ambient' | 'hemisphere'} [type=directional] - The kind of light.
 * @attr {string} [color=white] - Any CSS colour. For a hemisphere light, the sky's.
 * @attr {string} [ground-color=black] - The colour of a hemisphere light's lower half.
 * @attr {number} intensity - Candela for point and spot lights (default 25), lux for the others (default 2).
 * @attr {string} direction - The way the light travels. By default, toward its parent's origin; for a hemisphere light, down.
 * @attr {number} range - The distance at which a point or spot light has faded out. Unlimited by default.
 * @attr {string} [inner-angle=0] - The angle from a spot's axis at which it starts to fade.
 * @attr {string} [outer-angle=45] - The angle from a spot's axis at which it has faded out.
 * @attr {boolean} shadow - Has a directional, point or spot light cast shadows.
 * @attr {string} position - In the parent's space. By default `1 2 2`, or inside another child element, that element's origin.
 * @attr {string} rotation - Angles about X, Y and Z. The light then travels along its -Z axis.
 * @attr {string} [scale=1 1 1] - Scales the light's children.
 * @attr {string} look-at - A point in the parent's space to shine at. Wins over `direction` and `rotation`.
 * @attr {boolean} hidden - Switches the light off and hides its children.
 */
export class TaosLight extends childElement(LIGHT_ATTRIBUTES, () =>
  lazy(() => import('./drivers/light.js')),
) {}

/**
 * A shape with a material. By default it is centred on its origin and fits a 1 m cube.
 *
 * @tag taos-primitive
 * @attr {'box' | 'cube' | 'sphere' | 'plane' | 'cone' | 'cylinder' | 'capsule' | 'torus' | 'extrusion' | 'sweep' | 'revolution' | 'circle' | 'sector' | 'segment' | 'ellipse' | 'annulus' | 'stadium' | 'rhombus' | 'rectangle' | 'polygon' | 'triangle' | 'line' | 'polyline'} [type=box] - The shape. A plane faces +Y; those from `circle` on are flat and face +Z.
 * @attr {string} size - X, Y and Z of a box; X and Z of a plane; X and Y of an ellipse, rhombus or rectangle. One length fills all.
 * @attr {number} radius - Of a round shape or a polygon; of a torus, to the middle of its tube; of a sweep, its tube's.
 * @attr {number} radius-top - Of a cylinder's upper end. By default, `radius`.
 * @attr {number} inner-radius - Of an annulus's hole.
 * @attr {number} height - Of a cone or cylinder.
 * @attr {number} length - Of a line, or of the straight part of a capsule or stadium.
 * @attr {number} depth - Of an extrusion, along Z.
 * @attr {number} tube - The radius of a torus's tube.
 * @attr {string} angle - The whole opening of a sector or segment.
 * @attr {number} sides - Of a regular polygon.
 * @attr {string} points - x y pairs for an extrusion, polygon, triangle, line or polyline; x y z triples for a sweep; radius height pairs for a revolution.
 * @attr {number} ring - Keeps only a rim of this thickness of a closed flat shape.
 * @attr {number} segments - How finely a curved shape is divided.
 * @attr {boolean} edges - Draws lines along the sharp and open edges.
 * @attr {string} [edge-color=black] - The colour of those lines.
 * @attr {string} [color=white] - The base colour: any CSS colour. Its alpha multiplies `opacity`.
 * @attr {number} [metallic=0] - From 0 to 1. With an `orm-map` the default is 1.
 * @attr {number} [roughness=0.5] - From 0 to 1. With an `orm-map` the default is 1.
 * @attr {string} [emissive=black] - The colour it glows in. With an `emissive-map` the default is white.
 * @attr {number} [emissive-strength=1] - Multiplies `emissive`.
 * @attr {number} [opacity=1] - From 0 to 1. Giving it also blends by the alpha of `map`.
 * @attr {number} alpha-cutoff - Cuts away whatever is less opaque than this, instead of blending.
 * @attr {number} [transmission=0] - The share of light that passes through, as through glass.
 * @attr {number} [thickness=0] - How far transmitted light travels inside, which bends it.
 * @attr {number} [ior=1.5] - The index of refraction.
 * @attr {number} [clearcoat=0] - The strength of a glossy top layer, from 0 to 1.
 * @attr {string} sheen - The soft rim of cloth: a colour, or a number from 0 to 1.
 * @attr {number} [grain=0] - Mottles the brightness, from 0 to 1.
 * @attr {number} [grain-scale=0.02] - The width of one speck.
 * @attr {number} [relief=0] - Roughens the surface with bumps, from 0 to 1.
 * @attr {number} [relief-scale=0.05] - The width of one bump.
 * @attr {boolean} unlit - Shows the base colour as it is.
 * @attr {boolean} wireframe - Draws the triangles' edges instead of their faces.
 * @attr {boolean} double-sided - Draws back faces too.
 * @attr {string} map - The URL of a base colour image.
 * @attr {string} normal-map - The URL of a tangent-space normal image, with green up.
 * @attr {string} orm-map - The URL of an image with occlusion, roughness and metallic in red, green and blue.
 * @attr {string} emissive-map - The URL of an image that multiplies `emissive`.
 * @attr {string} [uv-scale=1 1] - How often the images repeat: one or two numbers.
 * @attr {string} [uv-offset=0 0] - Shifts the images.
 * @attr {string} [uv-rotation=0] - Turns the images.
 * @attr {string} [position=0 0 0] - In the parent's space.
 * @attr {string} [rotation=0 0 0] - Intrinsic angles about X, Y and Z.
 * @attr {string} [scale=1 1 1] - One or three factors.
 * @attr {string} look-at - A point in the parent's space that +Z turns to. Wins over `rotation`.
 * @attr {boolean} hidden - Hides it and its children.
 * @attr {boolean} outline - Draws a line around it and its children.
 * @attr {boolean} no-frame - Leaves it and its children out of the camera's framing.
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
 * @attr {string} [position=0 0 0] - In the parent's space.
 * @attr {string} [rotation=0 0 0] - Intrinsic angles about X, Y and Z.
 * @attr {string} [scale=1 1 1] - One or three factors.
 * @attr {string} look-at - A point in the parent's space that +Z turns to. Wins over `rotation`.
 * @attr {boolean} hidden - Hides its children.
 * @attr {boolean} outline - Draws a line around its children.
 * @attr {boolean} no-frame - Leaves its children out of the camera's framing.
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
 * @attr {string} src - The URL of the model, in any format that `<taos-model>` reads.
 * @attr {boolean} autoplay - Plays the animation in a loop. Removing it pauses.
 * @attr {string} animation-name - The clip to play, or `*` for all. By default, the first.
 * @attr {string} variant-name - The material variant to show.
 * @attr {string} [position=0 0 0] - In the parent's space.
 * @attr {string} [rotation=0 0 0] - Intrinsic angles about X, Y and Z.
 * @attr {string} [scale=1 1 1] - One or three factors.
 * @attr {string} look-at - A point in the parent's space that +Z turns to. Wins over `rotation`.
 * @attr {boolean} hidden - Hides it and its children.
 * @attr {boolean} outline - Draws a line around it and its children.
 * @attr {boolean} no-frame - Leaves it and its children out of the camera's framing.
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
 * @attr {string} name - Picks the first node of this name.
 * @attr {string} position - In the space of the node's parent.
 * @attr {string} rotation - Intrinsic angles about X, Y and Z.
 * @attr {string} scale - One or three factors.
 * @attr {string} look-at - A point in the space of the node's parent that +Z turns to. Wins over `rotation`.
 * @attr {boolean} hidden - Hides the node and all below it. `"false"` shows a node that the file hides.
 * @attr {boolean} outline - Draws a line around the node and all below it.
 * @attr {string} morph - Weights of morph targets, by name or index, as in `smile 0.8, blink 1`.
 * @fires {PointerEvent} click - The node or one below it was clicked or tapped, without a drag. Bubbles.
 * @fires {PointerEvent} pointerenter - The pointer came over the node or one below it.
 * @fires {PointerEvent} pointerleave - The pointer left them.
 */
export class TaosNode extends childElement(NODE_ATTRIBUTES, () =>
  lazy(() => import('./drivers/node.js')),
) {}

/**
 * Overrides materials of the enclosing model or asset, even while they are animated, until it is
 * removed. An absent attribute leaves the file's value.
 *
 * @tag taos-material
 * @attr {string} name - Picks the materials of this name. Without it, all are picked.
 * @attr {string} color - The base colour: any CSS colour. It multiplies the base colour image.
 * @attr {number} metallic - From 0 to 1.
 * @attr {number} roughness - From 0 to 1.
 * @attr {string} emissive - The colour it glows in.
 * @attr {number} emissive-strength - Multiplies `emissive`.
 * @attr {number} opacity - From 0 to 1.
 * @attr {number} alpha-cutoff - Cuts away whatever is less opaque than this, instead of blending.
 * @attr {number} transmission - The share of light that passes through, as through glass.
 * @attr {number} thickness - How far transmitted light travels inside, which bends it.
 * @attr {number} ior - The index of refraction.
 * @attr {number} clearcoat - The strength of a glossy top layer, from 0 to 1.
 * @attr {string} sheen - The soft rim of cloth: a colour, or a number from 0 to 1.
 * @attr {number} grain - Mottles the brightness, from 0 to 1.
 * @attr {number} grain-scale - The width of one speck.
 * @attr {number} relief - Roughens the surface with bumps, from 0 to 1.
 * @attr {number} relief-scale - The width of one bump.
 * @attr {boolean} unlit - Shows the base colour as it is. `"false"` overrides a file's setting.
 * @attr {boolean} wireframe - Draws the triangles' edges instead of their faces.
 * @attr {boolean} double-sided - Draws back faces too. `"false"` overrides a file's setting.
 * @attr {string} map - The URL of a base colour image. `none` takes the file's away, as it does for the other maps.
 * @attr {string} normal-map - The URL of a tangent-space normal image, with green up.
 * @attr {string} orm-map - The URL of an image with occlusion, roughness and metallic in red, green and blue.
 * @attr {string} emissive-map - The URL of an image that multiplies `emissive`.
 * @attr {string} uv-scale - How often the material's images repeat: one or two numbers.
 * @attr {string} uv-offset - Shifts the material's images.
 * @attr {string} uv-rotation - Turns the material's images.
 */
export class TaosMaterial extends childElement(MATERIAL_ATTRIBUTES, () =>
  lazy(() => import('./drivers/material.js')),
) {}

declare global {
  interface HTMLElementTagNameMap {
    'taos-group': TaosGroup;
    'taos-asset': TaosAsset;
    'taos-node': TaosNode;
    'taos-material': TaosMaterial;
    'taos-light': TaosLight;
    'taos-primitive': TaosPrimitive;
  }
}
