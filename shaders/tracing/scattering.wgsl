#include "../lighting/shade.wgsl"
#include "sky.wgsl"

// A point on a path, and the ways to go on from it. Directions are drawn from a mixture of the
// diffuse, specular and clearcoat lobes and the sky, and weighed by Veach's balance heuristic.
struct PathVertex {
  position: vec3f,
  faceNormal: vec3f,
  normal: vec3f,
  toViewer: vec3f,
  roughness: f32,
  f0: f32,
  coatNormal: vec3f,
  coatRoughness: f32,
  // How often each of the four is drawn from. They sum to 1.
  shares: vec4f,
}

const SKY = 3u;

// Any smoother, and a float cannot tell where in the lobe a direction lies.
fn alphaOf(roughness: f32) -> f32 {
  return max(roughness * roughness, 0.004);
}

// Mapped and interpolated normals can face away from the viewer.
fn viewAbove(normal: vec3f, toViewer: vec3f) -> vec3f {
  return normalize(toViewer + normal * max(0.02 - dot(normal, toViewer), 0.0) * 1.001);
}

fn sampleDirection(at: PathVertex, source: u32, random: vec3f) -> vec3f {
  let coat = COAT_LOBE && source == 2u;
  let normal = select(at.normal, at.coatNormal, coat);
  let alpha = alphaOf(select(at.roughness, at.coatRoughness, coat));
  let basis = basisAround(normal);
  let angle = 2.0 * PI * random.y;
  let around = vec2f(cos(angle), sin(angle));
  let diffuse = vec3f(around * sqrt(random.x), sqrt(1.0 - random.x));

  // Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
  let v = viewAbove(normal, at.toViewer) * basis;
  let stretched = normalize(vec3f(v.xy * alpha, v.z));
  let z = 1.0 - random.x * (1.0 + stretched.z);
  let h = vec3f(around * sqrt(saturate(1.0 - z * z)), z) + stretched;
  let glossy = reflect(-v, normalize(vec3f(h.xy * alpha, h.z + 1e-7)));
  return select(basis * select(glossy, diffuse, source == 0u), sampleSky(random.x, random.yz), source == SKY);
}

// x: a GGX lobe times the cosine, scaled to reflect all light. y: the density of its samples.
fn glossyLobe(normal: vec3f, toViewer: vec3f, l: vec3f, roughness: f32, f0: f32) -> vec2f {
  let alpha = alphaOf(roughness);
  let v = viewAbove(normal, toViewer);
  let h = safeNormalize(l + v);
  let NoV = saturate(dot(normal, v));
  let NoL = saturate(dot(normal, l));
  let distribution = distributionGgx(saturate(dot(normal, h)), alpha);
  let terms = dfgTerms(NoV, roughness);
  let head = max(f0, 0.02);
  let fresnel = fresnelSchlick(vec3f(head), 1.0, dot(v, h)).x / (head * terms.x + terms.y);
  let density = 0.5 * distribution / (NoV + sqrt(mix(NoV * NoV, 1.0, alpha * alpha)));
  return vec2f(distribution * visibilityGgx(NoL, NoV, alpha) * NoL * fresnel, density);
}

// xyz: each lobe's value in a direction. w: the density of the samples that the lobes draw.
// After a bounce the specular lobe is taken to be its own density, which spares the path noise.
fn lobesTowards(at: PathVertex, l: vec3f, bounced: bool) -> vec4f {
  let diffuse = saturate(dot(at.normal, l)) / PI;
  let specular = glossyLobe(at.normal, at.toViewer, l, at.roughness, at.f0);
  var coat = vec2f(0.0);
  if (COAT_LOBE) {
    coat = glossyLobe(at.coatNormal, at.toViewer, l, at.coatRoughness, 0.04) * f32(at.shares.z > 0.0);
  }
  let density = dot(at.shares.xyz, vec3f(diffuse, specular.y, coat.y));
  return vec4f(diffuse, select(specular.x, specular.y, bounced), coat.x, density);
}
