#include "../common/fullscreen.wgsl"

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linearSampler: sampler;

@fragment
fn resample(screen: Screen) -> @location(0) vec4f {
  return textureSample(image, linearSampler, screen.uv);
}
