#include "../common/view.wgsl"

// The includer binds `ground`, `groundShadow` and `linearSampler`.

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

// 0 along the whole picture's edges, where a shadow that was cut off would show as a line on the page.
fn edgeFade(inTile: vec2f) -> f32 {
  if (ground.fadeWidth == 0.0) {
    return 1.0;
  }
  let size = view.size / ground.tile.zw;
  let clip = ground.tile.xy + inTile * ground.tile.zw;
  let fromEdges = (1.0 - abs(clip)) * size / 2.0 - 0.5;
  let fade = smoothstep(vec2f(0.0), vec2f(ground.fadeWidth * min(size.x, size.y)), fromEdges);
  return fade.x * fade.y;
}

// How much the ground darkens what is behind it, at a place on it and in the picture.
fn groundAlphaAt(uv: vec2f, clip: vec2f) -> f32 {
  let darkness = saturate(textureSampleLevel(groundShadow, linearSampler, uv, 0.0).r * ground.gain);
  let rim = min(uv, 1.0 - uv);
  return darkness * ground.opacity * smoothstep(0.0, 0.04, min(rim.x, rim.y)) * edgeFade(clip);
}
