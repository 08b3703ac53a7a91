import type { Vec2, Vec3, Vec4 } from '../../base/vectors.js';
import type { AttributeType } from '../values/attributes.js';
import { parseColor } from '../values/color.js';
import { ANGLE, LENGTH, UNITLESS, parseQuantity } from '../values/quantities.js';
import {
  angle,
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

// Null stands for a default that depends on other attributes; the driver works it out.

const color = (initial: string | null, value: Vec4): AttributeType<Vec4, string | null> => ({
  initial: value,
  expected: 'a CSS colour',
  parse: parseColor,
  show: (source) => source ?? initial,
});

const coneAngle = (initial: string): AttributeType<number, string> =>
  textual(initial, 'an angle from 0 to 90 degrees', (source) => {
    const value = parseQuantity(source, ANGLE) ?? -1;
    return value >= 0 && value < Math.PI / 2 + 1e-3 ? value : undefined;
  });

export const TRANSFORM_ATTRIBUTES = {
  position: vector('0 0 0', LENGTH),
  rotation: vector('0 0 0', ANGLE),
  scale: vector('1 1 1', UNITLESS, true),
  lookAt: textual(null, '3 numbers', (source) => parseVector<Vec3>(source, LENGTH)),
  hidden: flag,
};

const OBJECT_ATTRIBUTES = { ...TRANSFORM_ATTRIBUTES, outline: flag };

export const GROUP_ATTRIBUTES = { ...OBJECT_ATTRIBUTES, noFrame: flag };

export const SURFACE_ATTRIBUTES = {
  color: color('white', [1, 1, 1, 1]),
  metallic: number(0, 0, 1),
  roughness: number(0.5, 0, 1),
  emissive: color('black', [0, 0, 0, 1]),
  emissiveStrength: number(1, 0),
  opacity: number(1, 0, 1),
  alphaCutoff: number(null, 0, 1),
  transmission: number(0, 0, 1),
  thickness: { ...length(0), initial: 0 },
  ior: number(1.5, 1),
  clearcoat: number(0, 0, 1),
  sheen: textual(null, 'a CSS colour or a number from 0 to 1', (source, element) => {
    const level = number(0, 0, 1).parse(source, element);
    return level === undefined ? parseColor(source, element) : [level, level, level];
  }),
  grain: number(0, 0, 1),
  grainScale: length(1e-6),
  relief: number(0, 0, 1),
  reliefScale: length(1e-6),
  unlit: overridingFlag,
  wireframe: overridingFlag,
  doubleSided: overridingFlag,
  map: text(),
  normalMap: text(),
  ormMap: text(),
  emissiveMap: text(),
  uvScale: vector<Vec2>('1 1', UNITLESS, true),
  uvOffset: vector<Vec2>('0 0'),
  uvRotation: angle('0'),
};

export const LIGHT_ATTRIBUTES = {
  ...TRANSFORM_ATTRIBUTES,
  type: keyword(['directional', 'point', 'spot', 'ambient', 'hemisphere']),
  color: SURFACE_ATTRIBUTES.color,
  groundColor: color('black', [0, 0, 0, 1]),
  intensity: number(null, 0),
  direction: textual(null, '3 numbers that are not all 0', (source) => {
    const direction = parseVector<Vec3>(source, LENGTH);
    return direction?.some(Boolean) ? direction : undefined;
  }),
  range: length(0),
  innerAngle: coneAngle('0'),
  outerAngle: coneAngle('45'),
  shadow: flag,
};

/** What these mean depends on the type, so the driver parses the lists. */
export const SHAPE_ATTRIBUTES = {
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
  size: text(),
  points: text(),
  radius: length(0),
  radiusTop: length(0),
  innerRadius: length(0),
  height: length(0),
  length: length(0),
  depth: length(0),
  tube: length(0),
  ring: length(0),
  angle: textual(null, 'an angle', (source) => parseQuantity(source, ANGLE)),
  sides: number(null),
  segments: number(null),
};

export const PRIMITIVE_ATTRIBUTES = {
  ...GROUP_ATTRIBUTES,
  ...SURFACE_ATTRIBUTES,
  ...SHAPE_ATTRIBUTES,
  // A primitive overrides nothing, so to be off is to be absent.
  unlit: flag,
  wireframe: flag,
  doubleSided: flag,
  edges: flag,
  edgeColor: color('black', [0, 0, 0, 1]),
};

export const ASSET_ATTRIBUTES = {
  ...GROUP_ATTRIBUTES,
  src: text(),
  autoplay: flag,
  animationName: text(),
  variantName: text(),
};

export const NODE_ATTRIBUTES = { ...OBJECT_ATTRIBUTES, name: text(), morph: text() };

export const MATERIAL_ATTRIBUTES = { ...SURFACE_ATTRIBUTES, name: text() };
