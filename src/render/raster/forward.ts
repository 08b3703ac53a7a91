import forwardShader from '../../../shaders/raster/forward.wgsl';
import bakedOcclusion from '../../../shaders/lighting/baked-occlusion.wgsl';
import type { Variant } from '../gpu-scene/draw.js';
import { MeshPass, type Technique } from './mesh-pass.js';
import { isLayered, shadingTerms } from '../gpu-scene/optional-code.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, LightBindings } from '../resources.js';
import { BLENDED_TARGETS, depthState, SHADED_TARGETS } from '../targets.js';

type In = Inputs<'lighting' | 'color' | 'depth'>;

/** Shades a mesh as it is drawn, with the same `shade()` as the deferred pass. */
export function forwardTechnique(
  lighting: LightBindings,
  variant: Variant,
  ambient = bakedOcclusion,
): Technique {
  const blended = variant.structure.alphaMode === 'blend';
  return {
    shader: [...lighting.shader, ...shadingTerms(isLayered(variant)), ...ambient, ...forwardShader],
    fragment: 'shadeForward',
    targets: blended ? BLENDED_TARGETS : SHADED_TARGETS,
    depthStencil: depthState(!blended),
    layout: lighting.layout,
  };
}

/** Opaque things that the G-buffer cannot hold: points, lines and rare mixes of layers. */
export default class Forward implements Pass<In> {
  readonly #meshes = new MeshPass();

  plan(frame: Frame, { lighting }: In, pending: Pending): void {
    const { forward } = frame.gpuScene;
    this.#meshes.plan(frame, pending, forward, (variant) => forwardTechnique(lighting, variant));
  }

  draw(frame: Frame, { lighting, color, depth }: In): void {
    const pass = color.pass('forward', depth);
    this.#meshes.draw(frame, pass, lighting.bindGroup());
  }
}
