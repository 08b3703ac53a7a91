#include "../common/fullscreen.wgsl"
#include "../common/view.wgsl"

@group(1) @binding(0) var marked: texture_2d<f32>;
@group(1) @binding(1) var linearSampler: sampler;
@group(2) @binding(0) var<uniform> outlineColor: vec4f;

// Whether a marked pixel lies within `width` pixels. Two rings, so that a thin part is not missed.
fn markedWithin(uv: vec2f, width: f32) -> f32 {
  var found = 0.0;
  for (var i = 0u; i < 16u; i++) {
    let angle = f32(i) * 0.3927;
    let offset = vec2f(cos(angle), sin(angle)) * width * select(1.0, 0.55, (i & 1u) == 1u);
    found = max(found, textureSampleLevel(marked, linearSampler, uv + offset / view.size, 0.0).r);
  }
  return found;
}

// A dark rim beyond the line keeps it visible on parts of its own colour. `screen.instance` is the
// height of the picture, of which this frame may be a smaller copy.
@fragment
fn drawOutline(screen: Screen) -> Shaded {
  let height = f32(screen.instance);
  let width = clamp(height / 280.0, 2.0, 6.0) * view.size.y / height;
  let outside = 1.0 - textureSampleLevel(marked, linearSampler, screen.uv, 0.0).r;
  let bright = markedWithin(screen.uv, width) * outside;
  let alpha = max(bright, markedWithin(screen.uv, width * 1.5) * outside * 0.85);
  return Shaded(vec4f(outlineColor.rgb * bright, alpha), vec4f(alpha, 0.0, 0.0, alpha));
}
