#include "../common/view.wgsl"

struct Ground {
  // The corner with the least x and z.
  corner: vec3f,
  opacity: f32,
  size: vec2f,
  // Above 1, it hardens the shadow of what is high above the ground.
  gain: f32,
  // Towards the viewer, in pixels.
  lift: f32,
  // The part of the whole picture that is drawn: its centre and half size, in clip units.
  tile: vec4f,
  // How far from the picture's edges the shadow starts to fade, as a share of the shorter side.
  fadeWidth: f32,
}

@group(1) @binding(0) var<uniform> ground: Ground;
@group(1) @binding(1) var shadow: texture_2d<f32>;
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

// 0 along the whole picture's edges, where a shadow that was cut off would show as a line on the page.
fn edgeFade(pixel: vec2f) -> f32 {
  if (ground.fadeWidth == 0.0) {
    return 1.0;
  }
  let size = view.size / ground.tile.zw;
  let clip = ground.tile.xy + clipOfPixel(pixel) * ground.tile.zw;
  let fromEdges = (1.0 - abs(clip)) * size / 2.0 - 0.5;
  let fade = smoothstep(vec2f(0.0), vec2f(ground.fadeWidth * min(size.x, size.y)), fromEdges);
  return fade.x * fade.y;
}

@fragment
fn shadeGround(in: OnGround) -> Shaded {
  let darkness = saturate(textureSampleLevel(shadow, linearSampler, in.uv, 0.0).r * ground.gain);
  let rim = min(in.uv, 1.0 - in.uv);
  let alpha = darkness * ground.opacity * smoothstep(0.0, 0.04, min(rim.x, rim.y)) * edgeFade(in.pixel.xy);
  return Shaded(vec4f(0.0, 0.0, 0.0, alpha), vec4f(0.0, 0.0, 0.0, alpha));
}
