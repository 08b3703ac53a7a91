// The shader code that a plain metallic-roughness material never reaches.

export { default as material } from '../../../shaders/mesh/layers.wgsl';
export { default as gbufferWriting } from '../../../shaders/passes/gbuffer-layers.wgsl';
export { default as gbufferReading } from '../../../shaders/shading/gbuffer-reading.wgsl';
export { default as shading } from '../../../shaders/shading/iridescence.wgsl';
