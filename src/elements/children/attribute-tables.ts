import type { Vec2, Vec3 } from '../../base/vectors.js';
import { UNITS, UP_AXES } from '../../formats/load-options.js';
import type { AttributeType } from '../values/attributes.js';
import { parseColor } from '../values/color.js';
import { ANGLE, LENGTH, UNITLESS, parseQuantity } from '../values/quantities.js';
import {
  angle,
  color,
  edgeAngle,
  flag,
  keyword,
  length,
  number,
  overridingFlag,
  parseVector,
  text,
  textual,
  vector,
} from '../values/types.js';

// The reference is made from these tables: see scripts/package/attribute-rows.mjs. A row that is
// repeated after a spread only has another meaning on that element.
// Null stands for a default that depends on other attributes; the driver works it out.

const coneAngle = (initial: string): AttributeType<number, string> =>
  textual(initial, 'an angle from 0 to 90 degrees', (source) => {
    const value = parseQuantity(source, ANGLE) ?? -1;
    return value >= 0 && value < Math.PI / 2 + 1e-3 ? value : undefined;
  });

export const TRANSFORM_ATTRIBUTES = {
  /** In the parent's space. */
  position: vector('0 0 0', LENGTH),
  /** Intrinsic angles about X, Y and Z. */
  rotation: vector('0 0 0', ANGLE),
  /** One or three factors. */
  scale: vector('1 1 1', UNITLESS, true),
  /** A point in the parent's space that +Z turns to. Wins over `rotation`. */
  lookAt: textual(null, '3 numbers', (source) => parseVector<Vec3>(source, LENGTH)),
  /** Hides it and its children. */
  hidden: flag,
};

const OBJECT_ATTRIBUTES = {
  ...TRANSFORM_ATTRIBUTES,
  /** Draws a line around it and its children. */
  outline: flag,
  /** Leaves it and its children out of the camera's framing. */
  noFrame: flag,
};

export const GROUP_ATTRIBUTES = {
  ...OBJECT_ATTRIBUTES,
  /** Hides its children. */
  hidden: flag,
  /** Draws a line around its children. */
  outline: flag,
  /** Leaves its children out of the camera's framing. */
  noFrame: flag,
};

export const SURFACE_ATTRIBUTES = {
  /** The base colour: any CSS colour. Its alpha multiplies `opacity`. */
  color: color('white', [1, 1, 1, 1]),
  /** From 0 to 1. With an `orm-map` the default is 1. */
  metallic: number(0, 0, 1),
  /** From 0 to 1. With an `orm-map` the default is 1. */
  roughness: number(0.5, 0, 1),
  /** The colour it glows in. With an `emissive-map` the default is white. */
  emissive: color('black', [0, 0, 0, 1]),
  /** Multiplies `emissive`. */
  emissiveStrength: number(1, 0),
  /** From 0 to 1. Giving it also blends by the alpha of `map`. */
  opacity: number(1, 0, 1),
  /** Cuts away whatever is less opaque than this, instead of blending. */
  alphaCutoff: number(null, 0, 1),
  /** The share of light that passes through, as through glass. */
  transmission: number(0, 0, 1),
  /** How far transmitted light travels inside, which bends it. */
  thickness: { ...length(0), initial: 0 },
  /** The index of refraction. */
  ior: number(1.5, 1),
  /** The strength of a glossy top layer, from 0 to 1. */
  clearcoat: number(0, 0, 1),
  /** The soft rim of cloth: a colour, or a number from 0 to 1. */
  sheen: textual(null, 'a CSS colour or a number from 0 to 1', (source, element) => {
    const level = number(0, 0, 1).parse(source, element);
    return level === undefined ? parseColor(source, element) : [level, level, level];
  }),
  /** Mottles the brightness, from 0 to 1. */
  grain: number(0, 0, 1),
  /**
   * The width of one speck.
   * @default 0.02
   */
  grainScale: length(1e-6),
  /** Roughens the surface with bumps, from 0 to 1. */
  relief: number(0, 0, 1),
  /**
   * The width of one bump.
   * @default 0.05
   */
  reliefScale: length(1e-6),
  /** Shows the base colour as it is. */
  unlit: overridingFlag,
  /** Draws the triangles' edges instead of their faces. */
  wireframe: overridingFlag,
  /** Draws back faces too. */
  doubleSided: overridingFlag,
  /** The URL of a base colour image. */
  map: text(),
  /** The URL of a tangent-space normal image, with green up. */
  normalMap: text(),
  /** The URL of an image with occlusion, roughness and metallic in red, green and blue. */
  ormMap: text(),
  /** The URL of an image that multiplies `emissive`. */
  emissiveMap: text(),
  /** How often the images repeat: one or two numbers. */
  uvScale: vector<Vec2>('1 1', UNITLESS, true),
  /** Shifts the images. */
  uvOffset: vector<Vec2>('0 0'),
  /** Turns the images. */
  uvRotation: angle('0'),
};

export const LIGHT_ATTRIBUTES = {
  /** The kind of light. */
  type: keyword(['directional', 'point', 'spot', 'ambient', 'hemisphere']),
  /** Any CSS colour. For a hemisphere light, the sky's. */
  color: SURFACE_ATTRIBUTES.color,
  /** The colour of a hemisphere light's lower half. */
  groundColor: color('black', [0, 0, 0, 1]),
  /** Candela for point and spot lights (default 25), lux for the others (default 2). */
  intensity: number(null, 0),
  /**
   * The way the light travels. By default, toward its parent's origin; for a hemisphere light,
   * down.
   */
  direction: textual(null, '3 numbers that are not all 0', (source) => {
    const direction = parseVector<Vec3>(source, LENGTH);
    return direction?.some(Boolean) ? direction : undefined;
  }),
  /** The distance at which a point or spot light has faded out. Unlimited by default. */
  range: length(0),
  /** The angle from a spot's axis at which it starts to fade. */
  innerAngle: coneAngle('0'),
  /** The angle from a spot's axis at which it has faded out. */
  outerAngle: coneAngle('45'),
  /** Has a directional, point or spot light cast shadows. */
  shadow: flag,
  ...TRANSFORM_ATTRIBUTES,
  /**
   * In the parent's space. By default `1 2 2`, or inside another child element, that element's
   * origin.
   * @noDefault
   */
  position: TRANSFORM_ATTRIBUTES.position,
  /**
   * Angles about X, Y and Z. The light then travels along its -Z axis.
   * @noDefault
   */
  rotation: TRANSFORM_ATTRIBUTES.rotation,
  /** Scales the light's children. */
  scale: TRANSFORM_ATTRIBUTES.scale,
  /** A point in the parent's space to shine at. Wins over `direction` and `rotation`. */
  lookAt: TRANSFORM_ATTRIBUTES.lookAt,
  /** Switches the light off and hides its children. */
  hidden: TRANSFORM_ATTRIBUTES.hidden,
};

/** What `size` and `points` mean depends on the type, so the driver parses them. */
export const SHAPE_ATTRIBUTES = {
  /** The shape. A plane faces +Y; those from `circle` on are flat and face +Z. */
  type: keyword([
    'box',
    'cube',
    'sphere',
    'plane',
    'cone',
    'cylinder',
    'capsule',
    'torus',
    'extrusion',
    'sweep',
    'revolution',
    'circle',
    'sector',
    'segment',
    'ellipse',
    'annulus',
    'stadium',
    'rhombus',
    'rectangle',
    'polygon',
    'triangle',
    'line',
    'polyline',
  ]),
  /**
   * X, Y and Z of a box; X and Z of a plane; X and Y of an ellipse, rhombus or rectangle. One
   * length fills all.
   */
  size: text(),
  /**
   * Of a round shape or a polygon; of a torus, to the middle of its tube; of a sweep, its tube's.
   */
  radius: length(0),
  /** Of a cylinder's upper end. By default, `radius`. */
  radiusTop: length(0),
  /** Of an annulus's hole. */
  innerRadius: length(0),
  /** Of a cone or cylinder. */
  height: length(0),
  /** Of a line, or of the straight part of a capsule or stadium. */
  length: length(0),
  /** Of an extrusion, along Z. */
  depth: length(0),
  /** The radius of a torus's tube. */
  tube: length(0),
  /** The whole opening of a sector or segment. */
  angle: textual(null, 'an angle', (source) => parseQuantity(source, ANGLE)),
  /** Of a regular polygon. */
  sides: number(null),
  /**
   * x y pairs for an extrusion, polygon, triangle, line or polyline; x y z triples for a sweep;
   * radius height pairs for a revolution.
   */
  points: text(),
  /** Keeps only a rim of this thickness of a closed flat shape. */
  ring: length(0),
  /** How finely a curved shape is divided. */
  segments: number(null),
};

export const PRIMITIVE_ATTRIBUTES = {
  ...SHAPE_ATTRIBUTES,
  /** Draws lines along the sharp and open edges. */
  edges: flag,
  /** The colour of those lines. */
  edgeColor: color('black', [0, 0, 0, 1]),
  ...SURFACE_ATTRIBUTES,
  // A primitive overrides nothing, so these three are plain flags.
  /** Shows the base colour as it is. */
  unlit: flag,
  /** Draws the triangles' edges instead of their faces. */
  wireframe: flag,
  /** Draws back faces too. */
  doubleSided: flag,
  ...OBJECT_ATTRIBUTES,
};

export const ASSET_ATTRIBUTES = {
  /** The URL of the model, in any format that `<taos-model>` reads. */
  src: text(),
  /** What one unit of the file is. `auto` follows the file, or its format's convention. */
  units: keyword(UNITS),
  /** The file's axis that points up. `auto` follows the file, or its format's convention. */
  upAxis: keyword(UP_AXES),
  /** Plays the animation in a loop. Removing it pauses. */
  autoplay: flag,
  /** The clip to play, or `*` for all. By default, the first. */
  animationName: text(),
  /** The material variant to show. */
  variantName: text(),
  /** Draws its feature edges and silhouettes, or with `"false"` none, whatever the element above says. */
  edges: edgeAngle,
  ...OBJECT_ATTRIBUTES,
};

/** @noDefault */
export const NODE_ATTRIBUTES = {
  /** Picks the first node of this name. */
  name: text(),
  ...TRANSFORM_ATTRIBUTES,
  /** In the space of the node's parent. */
  position: TRANSFORM_ATTRIBUTES.position,
  /** A point in the space of the node's parent that +Z turns to. Wins over `rotation`. */
  lookAt: TRANSFORM_ATTRIBUTES.lookAt,
  /** Hides the node and all below it. `"false"` shows a node that the file hides. */
  hidden: TRANSFORM_ATTRIBUTES.hidden,
  /** Draws a line around the node and all below it. */
  outline: flag,
  /** Replaces the base colour of the node and all below it, whoever shares their materials. */
  color: SURFACE_ATTRIBUTES.color,
  /** From 0 to 1. Multiplies the opacity of the node and all below it. */
  opacity: SURFACE_ATTRIBUTES.opacity,
  /** Makes the node and all below it faint, and lets picks pass through. */
  ghosted: flag,
  /** Draws the feature edges and silhouettes of the node and all below it, or with `"false"` none. */
  edges: edgeAngle,
  /** Weights of morph targets, by name or index, as in `smile 0.8, blink 1`. */
  morph: text(),
};

/** @noDefault */
export const MATERIAL_ATTRIBUTES = {
  /** Picks the materials of this name. Without it, all are picked. */
  name: text(),
  ...SURFACE_ATTRIBUTES,
  /** The base colour: any CSS colour. It multiplies the base colour image. */
  color: SURFACE_ATTRIBUTES.color,
  /** From 0 to 1. */
  metallic: SURFACE_ATTRIBUTES.metallic,
  /** From 0 to 1. */
  roughness: SURFACE_ATTRIBUTES.roughness,
  /** The colour it glows in. */
  emissive: SURFACE_ATTRIBUTES.emissive,
  /** From 0 to 1. */
  opacity: SURFACE_ATTRIBUTES.opacity,
  /** Shows the base colour as it is. `"false"` overrides a file's setting. */
  unlit: SURFACE_ATTRIBUTES.unlit,
  /** Draws back faces too. `"false"` overrides a file's setting. */
  doubleSided: SURFACE_ATTRIBUTES.doubleSided,
  /**
   * The URL of a base colour image. `none` takes the file's away, as it does for the other maps.
   */
  map: SURFACE_ATTRIBUTES.map,
  /** How often the material's images repeat: one or two numbers. */
  uvScale: SURFACE_ATTRIBUTES.uvScale,
  /** Shifts the material's images. */
  uvOffset: SURFACE_ATTRIBUTES.uvOffset,
  /** Turns the material's images. */
  uvRotation: SURFACE_ATTRIBUTES.uvRotation,
};

export const MEASURE_ATTRIBUTES = {
  /** Where it starts: a point in the parent's space, or an id from `surfaceFromPoint()`. */
  from: text(),
  /** Where it ends. */
  to: text(),
  /** A third place. The angle there is shown in place of the distance. */
  via: text(),
  /** Hides it. */
  hidden: flag,
};
