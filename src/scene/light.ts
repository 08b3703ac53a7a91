import type { Vec3 } from '../base/vectors.js';

export type LightType = 'directional' | 'point' | 'spot' | 'ambient' | 'hemisphere';

/** A plain value that may be changed in place. Light travels along its node's -Z axis. */
export interface Light {
  type: LightType;
  /** Linear. For a hemisphere light, the colour of the sky that the light comes from. */
  color: Vec3;
  groundColor: Vec3;
  /** Candela for point and spot lights; for the others, lux on a surface that faces them. */
  intensity: number;
  range: number;
  /** Radians from a spot's axis. */
  innerAngle: number;
  outerAngle: number;
  shadow: boolean;
}

export function createLight(values?: Partial<Light>): Light {
  return {
    type: 'directional',
    color: [1, 1, 1],
    groundColor: [0, 0, 0],
    intensity: 1,
    range: Infinity,
    innerAngle: 0,
    outerAngle: Math.PI / 4,
    shadow: false,
    ...values,
  };
}

/** The square of any more would not fit a float. */
const LONGEST_RANGE = 1e18;

export function isRanged({ type, range }: Light): boolean {
  return (type === 'point' || type === 'spot') && range > 0 && range < LONGEST_RANGE;
}

export function isFill({ type }: Light): boolean {
  return type === 'ambient' || type === 'hemisphere';
}
