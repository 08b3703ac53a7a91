#include "ground-alpha.wgsl"

@group(1) @binding(0) var<uniform> ground: Ground;
@group(1) @binding(1) var groundShadow: texture_2d<f32>;
@group(1) @binding(2) var linearSampler: sampler;

struct OnGround {
  @builtin(position) pixel: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn groundVertex(@builtin(vertex_index) index: u32) -> OnGround {
  let uv = vec2f(f32(index >> 1u), f32(index & 1u));
  let offset = uv * ground.size;
  var position = ground.corner + vec3f(offset.x, 0.0, offset.y);
  position += toViewer(position) * pixelSizeAt(position) * ground.lift;
  let clip = view.viewProjection * vec4f(position, 1.0);
  return OnGround(clip + vec4f(view.jitter * clip.w, 0.0, 0.0), uv);
}

@fragment
fn shadeGround(in: OnGround) -> Shaded {
  let alpha = groundAlphaAt(in.uv, clipOfPixel(in.pixel.xy));
  return Shaded(vec4f(0.0, 0.0, 0.0, alpha), vec4f(0.0, 0.0, 0.0, alpha));
}
