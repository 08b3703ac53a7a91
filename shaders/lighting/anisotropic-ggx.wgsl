#include "../common/math.wgsl"

// The vectors of these two are in the frame of tangent, bitangent and normal.
fn distributionGgxAnisotropic(h: vec3f, alpha: vec2f) -> f32 {
  let stretched = vec3f(h.xy / alpha, h.z);
  return 1.0 / (PI * alpha.x * alpha.y * square(dot(stretched, stretched)));
}

fn visibilityGgxAnisotropic(l: vec3f, v: vec3f, alpha: vec2f) -> f32 {
  return 0.5 / max(l.z * length(vec3f(alpha * v.xy, v.z)) + v.z * length(vec3f(alpha * l.xy, l.z)), 1e-9);
}
