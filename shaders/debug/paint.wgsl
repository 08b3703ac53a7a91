#include "../common/view.wgsl"

// The linear colour that shows on screen as these values.
fn displayed(values: vec3f) -> vec3f {
  let encoded = saturate(values);
  return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

// A linear colour that exposure and tone mapping leave alone.
fn paint(color: vec3f, opacity: f32, moved: bool) -> Shaded {
  return Shaded(vec4f(color, 1.0) * opacity, vec4f(1.0, f32(moved), 0.0, 1.0) * opacity);
}
