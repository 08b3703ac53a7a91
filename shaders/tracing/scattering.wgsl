#include "../lighting/shade.wgsl"
#include "glossy-lobe.wgsl"
#include "sky.wgsl"

// A shading point, and the ways that a path can leave it. Directions are drawn from a mixture of the
// diffuse, specular and clearcoat lobes and the sky, and weighed by Veach's balance heuristic.
struct PointLobes {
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

// A point's normal and roughness are stored too coarsely for any sharper lobe.
fn pointLobeOf(normal: vec3f, toViewer: vec3f, roughness: f32) -> GlossyLobe {
  let above = toViewer + normal * max(0.02 - dot(normal, toViewer), 0.0);
  return glossyLobeOf(basisAround(normal), above, vec2f(max(roughness * roughness, 0.004)));
}

fn sampleDirection(at: PointLobes, source: u32, random: vec3f) -> vec3f {
  let coat = COAT_LOBE && source == 2u;
  let lobe = pointLobeOf(select(at.normal, at.coatNormal, coat), at.toViewer, select(at.roughness, at.coatRoughness, coat));
  let local = select(sampleGlossy(lobe, random.xy), sampleMatte(random.xy), source == 0u);
  return select(lobe.frame * local, sampleSky(random.x, random.yz), source == SKY);
}

// x: a GGX lobe times the cosine, scaled to reflect all light. y: the density of its samples.
fn wholeLobe(normal: vec3f, toViewer: vec3f, l: vec3f, roughness: f32, f0: f32) -> vec2f {
  let lobe = pointLobeOf(normal, toViewer, roughness);
  let glossy = glossyTermsAt(lobe, l * lobe.frame);
  let terms = dfgTerms(lobe.toViewer.z, roughness);
  let head = max(f0, 0.02);
  let fresnel = fresnelSchlick(vec3f(head), 1.0, glossy.VoH).x / (head * terms.x + terms.y);
  return vec2f(glossy.value * fresnel, glossy.density);
}

// xyz: each lobe's value in a direction. w: the density of the samples that the lobes draw.
fn lobesTowards(at: PointLobes, l: vec3f) -> vec4f {
  let diffuse = saturate(dot(at.normal, l)) / PI;
  let specular = wholeLobe(at.normal, at.toViewer, l, at.roughness, at.f0);
  var coat = vec2f(0.0);
  if (COAT_LOBE) {
    coat = wholeLobe(at.coatNormal, at.toViewer, l, at.coatRoughness, 0.04) * f32(at.shares.z > 0.0);
  }
  let density = dot(at.shares.xyz, vec3f(diffuse, specular.y, coat.y));
  return vec4f(diffuse, specular.x, coat.x, density);
}
