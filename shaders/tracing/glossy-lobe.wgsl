#include "../lighting/anisotropic-ggx.wgsl"
#include "sampler.wgsl"

// A GGX lobe, which can be sampled and evaluated.
struct GlossyLobe {
  // Tangent, bitangent and normal.
  frame: mat3x3f,
  // In that frame.
  toViewer: vec3f,
  alpha: vec2f,
}

// Any smoother, and a float cannot tell where in the lobe a direction lies.
const LEAST_ALPHA = 3e-4;

fn glossyLobeOf(frame: mat3x3f, toViewer: vec3f, alpha: vec2f) -> GlossyLobe {
  let local = toViewer * frame;
  return GlossyLobe(frame, normalize(vec3f(local.xy, max(local.z, 0.005))), max(alpha, vec2f(LEAST_ALPHA)));
}

// In the lobe's frame (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps").
fn sampleGlossy(lobe: GlossyLobe, random: vec2f) -> vec3f {
  let v = lobe.toViewer;
  let stretched = normalize(vec3f(v.xy * lobe.alpha, v.z));
  let z = 1.0 - random.x * (1.0 + stretched.z);
  let h = vec3f(onCircle(random.y) * sqrt(saturate(1.0 - z * z)), z) + stretched;
  return reflect(-v, normalize(vec3f(h.xy * lobe.alpha, h.z + 1e-7)));
}

// Around +Z, by the cosine.
fn sampleMatte(random: vec2f) -> vec3f {
  return vec3f(onCircle(random.y) * sqrt(random.x), sqrt(1.0 - random.x));
}

struct GlossyTerms {
  // The lobe times the cosine, without Fresnel's term.
  value: f32,
  density: f32,
  VoH: f32,
}

// `l` is in the lobe's frame. Below its horizon the value is 0, though some samples do fall there.
fn glossyTermsAt(lobe: GlossyLobe, l: vec3f) -> GlossyTerms {
  let v = lobe.toViewer;
  let h = safeNormalize(l + v);
  let distribution = select(0.0, distributionGgxAnisotropic(h, lobe.alpha), h.z > 0.0);
  let value = distribution * visibilityGgxAnisotropic(l, v, lobe.alpha) * max(l.z, 0.0);
  return GlossyTerms(value, 0.5 * distribution / (v.z + length(vec3f(lobe.alpha * v.xy, v.z))), dot(v, h));
}
