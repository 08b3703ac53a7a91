#include "gbuffer-base.wgsl"
#include "layer-packing.wgsl"

@group(1) @binding(2) var gbufferLayers: texture_2d<u32>;

fn withLayers(base: Surface, pixel: vec2i) -> Surface {
  return unpackLayers(base, textureLoad(gbufferLayers, pixel, 0));
}
