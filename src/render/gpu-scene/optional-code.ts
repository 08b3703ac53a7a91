import noIridescence from '../../../shaders/lighting/no-iridescence.wgsl';
import { lazy } from '../../base/lazy.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import { attributeSetFrom } from '../../gpu/vertex-layout.js';
import type { Instance, Variant } from './draw.js';

const DETAIL_ATTRIBUTE = attributeSetFrom(['detail']);

type Needs = Pick<Variant, 'structure' | 'attributes' | 'skinned' | 'morphed'>;

/** Code that only some meshes need. A draw exists only once the code for its variant is here. */
export const optionalCode: {
  deformer?: typeof import('./deformer.js');
  layers?: typeof import('./layer-shaders.js');
} = {};

export function hasDetail({ attributes }: Needs): boolean {
  return (attributes & DETAIL_ATTRIBUTE) !== 0;
}

export function isLayered(needs: Needs): boolean {
  return needs.structure.features.length > 0 || hasDetail(needs);
}

export function isDeformed({ skinned, morphed }: Needs): boolean {
  return skinned || morphed;
}

/** Fetches what these variants need. Returns nothing if it is all here. */
export function fetchCodeFor(variants: Needs[]): Promise<unknown> | undefined {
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

export function fetchCodeForInstances(instances: Set<Instance>): Promise<unknown> | undefined {
  return fetchCodeFor(
    [...instances].map(({ material, mesh, skin, morphed }) => ({
      structure: material.binding.structure,
      attributes: mesh.attributes.detail ? DETAIL_ATTRIBUTE : 0,
      skinned: skin !== null,
      morphed,
    })),
  );
}

/** What shaders/lighting/shade.wgsl needs beside it. */
export function shadingTerms(layered: boolean): ShaderSource {
  return layered ? optionalCode.layers!.shading : noIridescence;
}
