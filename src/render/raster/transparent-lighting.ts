import ambientShader from '../../../shaders/lighting/transparent-ambient.wgsl';
import type { BindingKind } from '../../gpu/gpu.js';
import { constants, type ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Variant } from '../gpu-scene/draw.js';
import type { Inputs, LightBindings } from '../resources.js';
import { forwardTechnique } from './forward.js';
import type { Technique } from './mesh-pass.js';

// How glass and blended surfaces are given their traced light.

type In = Inputs<'lighting', 'tracedLight'>;

/** Room for the header and one point, which is the least that the binding takes. */
const UNTRACED_BYTES = 96;

/** Defines `occludeAmbient`, which reads `transparentLightOf` at this binding of group 3. */
export function transparentAmbient(binding: number): ShaderSource {
  return [constants({ TRANSPARENT_BINDING: binding }), ...ambientShader];
}

export function transparentLightOf({ gpu }: Frame, { tracedLight }: In): GPUBuffer {
  return (
    tracedLight?.transparent ??
    gpu.keep('no transparent light', () => gpu.storageBuffer('blank', UNTRACED_BYTES))
  );
}

const glassKindsOf = ({ kinds }: LightBindings): BindingKind[] => [
  ...kinds,
  'texture',
  'fragmentStorage',
];

export function glassTechnique({ gpu }: Frame, { lighting }: In, variant: Variant): Technique {
  const ambient = transparentAmbient(lighting.kinds.length + 1);
  const layout = gpu.layout(glassKindsOf(lighting));
  return { ...forwardTechnique(lighting, variant, ambient), layout };
}

/** Bind group 3 of that technique. `backdrop` is what glass shows. */
export function glassGroup(frame: Frame, inputs: In, backdrop: GPUTextureView): GPUBindGroup {
  const { gpu } = frame;
  const { lighting } = inputs;
  const resources = [...lighting.bindings(), backdrop, transparentLightOf(frame, inputs)];
  return gpu.bindGroup(gpu.layout(glassKindsOf(lighting)), resources);
}
