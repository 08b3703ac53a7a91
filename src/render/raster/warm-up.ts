import { downsamplePipeline } from '../../gpu/fullscreen.js';
import { attributeSetFrom } from '../../gpu/vertex-layout.js';
import type { PipelineHint } from '../../scene/model-data.js';
import type { Variant } from '../gpu-scene/draw.js';
import { structureOf } from '../gpu-scene/material-structure.js';
import { meshPipeline } from './mesh-pass.js';
import { fetchCodeFor } from '../gpu-scene/optional-code.js';
import type { Frame } from '../frame.js';
import { gbufferTechnique, layersOf } from './gbuffer.js';

/** Compiles the likeliest pipelines early. A wrong guess costs only the compile. */
export async function warmPipelines(frame: Frame, hints: readonly PipelineHint[]): Promise<void> {
  const variants = hints.map(
    ({ material, topology, attributes, deformed, encodingSet }): Variant => ({
      structure: structureOf(material, { forward: topology !== 'triangles', isUsable: () => true }),
      attributes: attributeSetFrom(attributes, encodingSet),
      topology,
      merged: false,
      mirrored: false,
      skinned: deformed,
      morphed: false,
    }),
  );
  await fetchCodeFor(variants);
  const deferred = variants.filter(({ structure }) => !structure.forward);
  const technique = gbufferTechnique(layersOf(deferred).length > 0);
  for (const variant of deferred) meshPipeline(frame, variant, technique);
  if (variants.some(({ structure }) => structure.bindingCount > 0)) {
    downsamplePipeline(frame.gpu, 'rgba8unorm');
    downsamplePipeline(frame.gpu, 'rgba8unorm-srgb');
  }
}
