#include "../common/fullscreen.wgsl"

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linearSampler: sampler;

// One direction of a Gaussian: instance 0 is across, 1 is down. The casters were seen from below,
// so the second also turns the picture over, which makes v run along +z.
@fragment
fn blurGround(screen: Screen) -> @location(0) vec4f {
  let stride = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), screen.instance == 1u) / vec2f(textureDimensions(source));
  let uv = select(screen.uv, vec2f(screen.uv.x, 1.0 - screen.uv.y), screen.instance == 1u);
  var sum = vec2f(0.0);
  for (var i = -8.0; i <= 8.0; i += 1.0) {
    let texel = textureSampleLevel(source, linearSampler, uv + stride * i, 0.0).r;
    sum += vec2f(texel, 1.0) * exp(-i * i / 20.0);
  }
  return vec4f(sum.x / sum.y);
}
