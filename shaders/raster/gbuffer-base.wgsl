#include "../common/view.wgsl"
#include "gbuffer-packing.wgsl"

@group(1) @binding(0) var gbufferDepth: texture_2d<f32>;
@group(1) @binding(1) var gbufferBase: texture_2d<u32>;

// 0 where nothing was drawn.
fn depthAt(pixel: vec2i) -> f32 {
  return textureLoad(gbufferDepth, pixel, 0).r;
}

// The surface at a pixel, without its layers.
fn baseSurfaceAt(pixel: vec2i) -> Surface {
  var surface = unpackBase(textureLoad(gbufferBase, pixel, 0));
  let clip = clipOfPixel(vec2f(pixel) + 0.5) - select(view.jitter, vec2f(0.0), surface.moving);
  surface.position = positionAt(clip, distanceOfDepth(depthAt(pixel)));
  return surface;
}
