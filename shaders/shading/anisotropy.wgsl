#include "shade.wgsl"

// The vectors of these two are in the frame of tangent, bitangent and normal.
fn distributionGgxAnisotropic(h: vec3f, alpha: vec2f) -> f32 {
  let stretched = vec3f(h.xy / alpha, h.z);
  return 1.0 / (PI * alpha.x * alpha.y * square(dot(stretched, stretched)));
}

fn visibilityGgxAnisotropic(l: vec3f, v: vec3f, alpha: vec2f) -> f32 {
  return 0.5 / (l.z * length(vec3f(alpha * v.xy, v.z)) + v.z * length(vec3f(alpha * l.xy, l.z)));
}

fn anisotropicLobe(s: Surface, lobes: Lobes, l: vec3f, h: vec3f) -> f32 {
  let across = square(max(s.roughness, SMOOTHEST));
  let alpha = vec2f(mix(across, 1.0, square(s.anisotropy)), across);
  let localL = vec3f((l * lobes.frame).xy, saturate(dot(s.normal, l)));
  let localV = vec3f((lobes.toViewer * lobes.frame).xy, lobes.NoV);
  return distributionGgxAnisotropic(h * lobes.frame, alpha) * visibilityGgxAnisotropic(localL, localV, alpha) * localL.z;
}
