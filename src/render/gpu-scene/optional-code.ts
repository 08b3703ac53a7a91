import noIridescence from '../../../shaders/lighting/no-iridescence.wgsl';
import { lazy } from '../../base/lazy.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import { attributeSetFrom } from '../../gpu/vertex-layout.js';
import type { Variant } from './draw.js';

const DETAIL_ATTRIBUTE = attributeSetFrom(['detail']);

/** Code that only some meshes need. A draw exists only once the code for its variant is here. */
export const optionalCode: {
  deformer?: typeof import('./deformer.js');
  layers?: typeof import('./layer-shaders.js');
} = {};

export function isLayered({ structure, attributes }: Variant): boolean {
  return structure.features.length > 0 || (attributes & DETAIL_ATTRIBUTE) !== 0;
}

export function isDeformed({ skinned, morphed }: Variant): boolean {
  return skinned || morphed;
}

/** Fetches what these variants need. Returns nothing if it is all here. */
export function fetchCodeFor(variants: Variant[]): Promise<unknown> | undefined {
  const fetches: Promise<unknown>[] = [];
  if (!optionalCode.deformer && variants.some(isDeformed)) {
    fetches.push(
      lazy(() => import('./deformer.js')).then((code) => (optionalCode.deformer = code)),
    );
  }
  if (!optionalCode.layers && variants.some(isLayered)) {
    fetches.push(
      lazy(() => import('./layer-shaders.js')).then((code) => (optionalCode.layers = code)),
    );
  }
  return fetches.length > 0 ? Promise.all(fetches) : undefined;
}

/** What shaders/lighting/shade.wgsl needs beside it. */
export function shadingTerms(layered: boolean): ShaderSource {
  return layered ? optionalCode.layers!.shading : noIridescence;
}
