import { createMaterial, type Material } from '../../scene/material.js';

/** Light grey, dull plastic. It has two sides, as these formats do not say which one counts. */
export function plainMaterial(values?: Partial<Material>): Material {
  return createMaterial({
    baseColor: [0.6, 0.6, 0.6, 1],
    metallic: 0,
    roughness: 0.5,
    doubleSided: true,
    ...values,
  });
}
