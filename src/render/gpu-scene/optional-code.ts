import noIridescence from '../../../shaders/lighting/no-iridescence.wgsl';
import { lazy } from '../../base/lazy.js';
import { cornerCountOf, type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import { splitMeshesOf } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import { attributeSetFrom } from '../../gpu/vertex-layout.js';
import type { Instance, Variant } from './draw.js';

const DETAIL_ATTRIBUTE = attributeSetFrom(['detail']);

type Needs = Pick<Variant, 'structure' | 'attributes' | 'topology' | 'skinned' | 'morphed'>;

/** Code that only some meshes need. A draw exists only once the code for its variant is here. */
export const optionalCode: {
  deformer?: typeof import('./deformer.js');
  layers?: typeof import('./layer-shaders.js');
  ribbons?: typeof import('./ribbon-shader.js');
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
  if (!optionalCode.ribbons && variants.some(({ topology }) => topology === 'ribbons')) {
    fetches.push(
      lazy(() => import('./ribbon-shader.js')).then((code) => (optionalCode.ribbons = code)),
    );
  }
  return fetches.length > 0 ? Promise.all(fetches) : undefined;
}

export function fetchCodeForInstances(instances: Set<Instance>): Promise<unknown> | undefined {
  return fetchCodeFor(
    [...instances].map(({ material, mesh, skin, morphed }) => ({
      structure: material.binding.structure,
      attributes: mesh.attributes.detail ? DETAIL_ATTRIBUTE : 0,
      topology: mesh.topology,
      skinned: skin !== null,
      morphed,
    })),
  );
}

/** Numbers for a vertex in the widest stream, and in a morph target that moves all that it can. */
const WIDEST_STREAM = 6;
const WIDEST_TARGET = 17;
/** Numbers that a buffer may need for its header and its alignment. */
const SLACK = 16;

/** Splits those meshes that the device's buffers cannot hold. Returns nothing if all are ready. */
export function splitLargeMeshes(gpu: Gpu, instances: Set<Instance>): Promise<void> | undefined {
  const { maxBufferSize, maxStorageBufferBindingSize } = gpu.device.limits;
  const room = Math.min(maxBufferSize, maxStorageBufferBindingSize) / 4;
  const large: Mesh[] = [];
  for (const { mesh } of instances) {
    // A generous guess, which the splitter then makes exact.
    const { morphTargets, influences } = mesh;
    const deformed = (morphTargets?.length ?? 0) * WIDEST_TARGET + (influences?.perVertex ?? 0) * 2;
    const vertices = vertexCountOf(mesh) * (WIDEST_STREAM + deformed);
    const numbers = Math.max(vertices, cornerCountOf(mesh) * 2);
    if (numbers > room - SLACK && !splitMeshesOf(gpu).has(mesh)) large.push(mesh);
  }
  if (large.length === 0) return undefined;
  return lazy(() => import('./splitter.js')).then((code) => code.splitMeshes(gpu, large));
}

/** What shaders/lighting/shade.wgsl needs beside it. */
export function shadingTerms(layered: boolean): ShaderSource {
  return layered ? optionalCode.layers!.shading : noIridescence;
}
