import type { AttributeName } from '../geometry/attributes.js';
import type { Topology } from '../geometry/mesh.js';
import { downsamplePipeline } from '../gpu/fullscreen.js';
import { attributeSetFrom } from '../gpu/vertex-layout.js';
import type { Material } from '../scene/material.js';
import { loadDeformer } from './draws/content.js';
import type { Variant } from './draws/draw.js';
import { structureOf } from './draws/material-structure.js';
import { meshPipeline } from './draws/mesh-pass.js';
import type { Frame } from './frame.js';
import { gbufferTechnique, layersOf } from './passes/gbuffer.js';

/** What a loader knows of a draw before its vertices and images have arrived. */
export interface DrawSketch {
  material: Material;
  topology: Topology;
  attributes: AttributeName[];
  deformed: boolean;
}

/** Compiles the likeliest pipelines early. A wrong guess costs only the compile. */
export function warmPipelines(frame: Frame, sketches: readonly DrawSketch[]): void {
  // A failure here comes up again, and is reported, when the model is drawn.
  if (sketches.some(({ deformed }) => deformed)) loadDeformer().catch(() => {});
  const variants = sketches
    .filter(({ topology, deformed }) => topology === 'triangles' && !deformed)
    .map(({ material, topology, attributes }): Variant => ({
      structure: structureOf(material, { forward: false, isUsable: () => true }),
      attributes: attributeSetFrom(attributes),
      topology,
      merged: false,
      mirrored: false,
      skinned: false,
      morphed: false,
    }))
    .filter(({ structure }) => !structure.forward);
  const technique = gbufferTechnique(layersOf(variants).length > 0);
  for (const variant of variants) meshPipeline(frame, variant, technique);
  if (variants.some(({ structure }) => structure.bindingCount > 0)) {
    downsamplePipeline(frame.gpu, 'rgba8unorm');
    downsamplePipeline(frame.gpu, 'rgba8unorm-srgb');
  }
}
