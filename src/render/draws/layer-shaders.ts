import layers from '../../../shaders/mesh/layers.wgsl';
import anisotropy from '../../../shaders/shading/anisotropy.wgsl';
import iridescence from '../../../shaders/shading/iridescence.wgsl';

// The shader code that a plain metallic-roughness material never reaches.

export { default as gbufferWriting } from '../../../shaders/passes/gbuffer-layers.wgsl';
export { default as gbufferReading } from '../../../shaders/shading/gbuffer-reading.wgsl';
export const material = layers;
export const shading = [...anisotropy, ...iridescence];
