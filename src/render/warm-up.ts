import { downsamplePipeline } from '../gpu/fullscreen.js';
import { attributeSetFrom } from '../gpu/vertex-layout.js';
import type { Sketch } from '../scene/model-data.js';
import type { Variant } from './draws/draw.js';
import { structureOf } from './draws/material-structure.js';
import { meshPipeline } from './draws/mesh-pass.js';
import { fetchCodeFor } from './draws/optional-code.js';
import type { Frame } from './frame.js';
import { gbufferTechnique, layersOf } from './passes/gbuffer.js';

/** Compiles the likeliest pipelines early. A wrong guess costs only the compile. */
export async function warmPipelines(frame: Frame, sketches: readonly Sketch[]): Promise<void> {
  const variants = sketches.map(({ material, topology, attributes, deformed }): Variant => ({
    structure: structureOf(material, { forward: topology !== 'triangles', isUsable: () => true }),
    attributes: attributeSetFrom(attributes),
    topology,
    merged: false,
    mirrored: false,
    skinned: deformed,
    morphed: false,
  }));
  await fetchCodeFor(variants);
  const deferred = variants.filter(({ structure }) => !structure.forward);
  const technique = gbufferTechnique(layersOf(deferred).length > 0);
  for (const variant of deferred) meshPipeline(frame, variant, technique);
  if (variants.some(({ structure }) => structure.bindingCount > 0)) {
    downsamplePipeline(frame.gpu, 'rgba8unorm');
    downsamplePipeline(frame.gpu, 'rgba8unorm-srgb');
  }
}
