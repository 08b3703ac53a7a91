#include "../common/fullscreen.wgsl"
#include "../common/view.wgsl"

@group(1) @binding(0) var marked: texture_2d<f32>;
@group(1) @binding(1) var linearSampler: sampler;

const OUTLINE_COLOR = vec3f(1.0, 0.32, 0.01);

@fragment
fn drawOutline(screen: Screen) -> Shaded {
  let width = clamp(view.size.y / 280.0, 2.0, 6.0);
  var near = 0.0;
  // Two rings, so that a part thinner than the line is not missed.
  for (var i = 0u; i < 16u; i++) {
    let angle = f32(i) * 0.3927;
    let offset = vec2f(cos(angle), sin(angle)) * width * select(1.0, 0.55, (i & 1u) == 1u);
    near = max(near, textureSampleLevel(marked, linearSampler, screen.uv + offset / view.size, 0.0).r);
  }
  let alpha = near * (1.0 - textureSampleLevel(marked, linearSampler, screen.uv, 0.0).r);
  return Shaded(vec4f(OUTLINE_COLOR, 1.0) * alpha, vec4f(alpha, 0.0, 0.0, alpha));
}
