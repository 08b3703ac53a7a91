import { createMaterial, type Material } from '../../scene/material.js';

/** Grey plastic that shows on a white page. These formats do not say which side is the front. */
export function plainMaterial(values?: Partial<Material>): Material {
  return createMaterial({
    baseColor: [0.4, 0.4, 0.4, 1],
    metallic: 0,
    roughness: 0.5,
    doubleSided: true,
    ...values,
  });
}
