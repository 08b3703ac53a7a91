// The shader code that a plain metallic-roughness material never reaches.

export { default as material } from '../../../shaders/gpu-scene/layers.wgsl';
export { default as gbufferWriting } from '../../../shaders/raster/gbuffer-layers.wgsl';
export { default as gbufferReading } from '../../../shaders/raster/gbuffer-reading.wgsl';
export { default as shading } from '../../../shaders/lighting/iridescence.wgsl';
