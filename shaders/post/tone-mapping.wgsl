#include "../common/math.wgsl"

// The pipeline gives `toneMap`, from exposed light to linear display values: that of
// neutral-tone-mapper.wgsl or of other-tone-mappers.wgsl.

// From premultiplied to straight alpha.
fn straighten(color: vec4f) -> vec4f {
  return vec4f(color.rgb / max(color.a, 1e-5), color.a);
}

// Light and picture are both premultiplied.
fn toDisplay(light: vec4f, unlit: f32) -> vec4f {
  let color = straighten(light).rgb;
  return vec4f(saturate(mix(toneMap(color), color, saturate(unlit / max(light.a, 1e-5)))), 1.0) * saturate(light.a);
}
