#include "glossy-lobe.wgsl"
#include "meeting.wgsl"

// How a surface scatters light. Each lobe reflects in all just what `lobesOf` gives it, as in the
// rasterised picture, so no light is made or lost.
struct Bsdf {
  normal: vec3f,
  toViewer: vec3f,
  diffuse: vec3f,
  // Scattered out of the far side.
  translucent: vec3f,
  sheen: vec3f,
  sheenAlpha: f32,
  specular: GlossyLobe,
  f0: vec3f,
  f90: vec3f,
  coat: GlossyLobe,
  coatWeight: f32,
  // Around the direction that smooth glass would bend the ray to.
  glass: GlossyLobe,
  glassColor: vec3f,
  glassRoughness: f32,
  // All that it scatters, and the share of that which shows no image.
  albedo: vec3f,
  matteShare: f32,
  // How often each lobe is sampled: diffuse, translucent, specular and coat. Glass has the rest.
  chances: vec4f,
  glassChance: f32,
}

// 1 for a lobe that shows a clear image, and 0 for one that shows none.
fn clarityOf(roughness: f32) -> f32 {
  return 1.0 - smoothstep(0.05, 0.45, roughness);
}

// As the first two `dfgTerms`, which are tabled only for round lobes.
fn anisotropicTerms(lobe: GlossyLobe) -> vec2f {
  let shift = vec2f(random(), random());
  var sum = vec2f(0.0);
  for (var i = 0u; i < 16u; i++) {
    let terms = glossyTermsAt(lobe, sampleGlossy(lobe, fract(hammersley(i, 16u) + shift)));
    let fresnel = fresnelSchlick(vec3f(0.0), 1.0, terms.VoH).x;
    sum += vec2f(1.0 - fresnel, fresnel) * terms.value / max(terms.density, 1e-20);
  }
  return sum / 16.0;
}

fn addGlass(bsdf: ptr<function, Bsdf>, met: Meeting, color: vec3f) {
  let s = met.surface;
  let cosine = dot(s.normal, met.toViewer);
  let bent = -met.toViewer / met.eta + s.normal * (cosine / met.eta - met.cosineBeyond);
  // A tilted microfacet turns a refracted ray by less than a reflected one.
  let deflection = 0.5 * abs(1.0 - cosine / (met.eta * max(met.cosineBeyond, 0.05)));
  let roughness = s.roughness * select(paneBlur(), sqrt(min(deflection, 1.0)), met.solid);
  let lobe = glossyLobeOf(basisAround(-s.normal), reflect(-bent, s.normal), vec2f(roughness * roughness));
  let terms = dfgTerms(lobe.toViewer.z, roughness);
  (*bsdf).glass = lobe;
  (*bsdf).glassColor = color / (terms.x + terms.y);
  (*bsdf).glassRoughness = roughness;
}

// Of the light that the surface does not let straight through.
fn bsdfOf(met: Meeting) -> Bsdf {
  let s = met.surface;
  let lobes = met.lobes;
  var bsdf: Bsdf;
  bsdf.normal = s.normal;
  bsdf.toViewer = met.toViewer;
  let layers = lobes.underSheen * lobes.underClearcoat;
  let body = lobes.entering * layers * (1.0 - s.transmission);
  bsdf.diffuse = saturate(s.baseColor) * body * (1.0 - s.diffuseTransmission);
  bsdf.translucent = s.diffuseTransmissionColor * body * s.diffuseTransmission;
  bsdf.sheen = s.sheenColor * lobes.underClearcoat;
  bsdf.sheenAlpha = sheenAlpha(s.sheenRoughness);

  let alpha = square(s.roughness);
  bsdf.specular = glossyLobeOf(basisAround(s.normal), met.toViewer, vec2f(alpha));
  var terms = dfgTerms(lobes.NoV, s.roughness).xy;
  if (ANISOTROPY && s.anisotropy > 0.0 && maxOf(abs(lobes.frame[1])) > 0.0) {
    bsdf.specular = glossyLobeOf(lobes.frame, met.toViewer, vec2f(mix(alpha, 1.0, square(s.anisotropy)), alpha));
    terms = anisotropicTerms(bsdf.specular);
  }
  // These only shape the lobe. From within a solid it has no rim.
  let f0 = mix(s.dielectricF0 * s.specularWeight, s.baseColor, s.metallic) + 1e-4;
  let f90 = select(vec3f(mix(s.specularWeight, 1.0, s.metallic) + 1e-4), f0, met.eta < 1.0);
  let specular = lobes.specularAlbedo * layers;
  let scale = specular / (f0 * terms.x + f90 * terms.y);
  bsdf.f0 = f0 * scale;
  bsdf.f90 = f90 * scale;
  if (CLEARCOAT) {
    bsdf.coat = glossyLobeOf(basisAround(s.clearcoatNormal), met.toViewer, vec2f(square(s.clearcoatRoughness)));
    bsdf.coatWeight = s.clearcoat;
  }
  var glass = vec3f(0.0);
  if (REFRACTS && TRANSMISSION && met.bends) {
    glass = met.tint * saturate(met.transmission);
    addGlass(&bsdf, met, glass);
  }

  let matte = bsdf.diffuse + bsdf.sheen * lobes.sheenAlbedo;
  bsdf.albedo = matte + bsdf.translucent + specular + lobes.clearcoatAlbedo + glass;
  let strengths = max(vec4f(maxOf(matte), maxOf(bsdf.translucent), maxOf(specular), lobes.clearcoatAlbedo), vec4f(0.0));
  let blurred = vec4f(1.0, 1.0, 1.0 - clarityOf(s.roughness), 1.0 - clarityOf(s.clearcoatRoughness));
  let blurredGlass = maxOf(glass) * (1.0 - clarityOf(bsdf.glassRoughness));
  bsdf.matteShare = (dot(strengths, blurred) + blurredGlass) / (dot(strengths, vec4f(1.0)) + maxOf(glass) + 1e-9);
  // A faint gloss can mirror a bright light, so weak lobes get more than their share.
  let total = dot(sqrt(strengths), vec4f(1.0)) + sqrt(maxOf(glass)) + 1e-9;
  bsdf.chances = sqrt(strengths) / total;
  bsdf.glassChance = sqrt(maxOf(glass)) / total;
  return bsdf;
}

// The BSDF times the cosine, for one direction.
struct Scattering {
  value: vec3f,
  // The part of that from the diffuse and translucent lobes, and from glass.
  matte: vec3f,
  glass: vec3f,
  // Of `sampleBsdf`.
  density: f32,
}

fn glossyTermsTowards(lobe: GlossyLobe, l: vec3f, leastAlpha: f32) -> GlossyTerms {
  let local = l * lobe.frame;
  var terms = glossyTermsAt(GlossyLobe(lobe.frame, lobe.toViewer, max(lobe.alpha, vec2f(leastAlpha))), local);
  terms.density *= f32(local.z > 0.0);
  return terms;
}

fn scatteringTowards(bsdf: Bsdf, l: vec3f, leastAlpha: f32) -> Scattering {
  let NoL = dot(bsdf.normal, l);
  let cosines = saturate(vec2f(NoL, -NoL)) / PI;
  let specular = glossyTermsTowards(bsdf.specular, l, leastAlpha);
  let rim = fresnelSchlick(vec3f(0.0), 1.0, specular.VoH).x;
  var scattering: Scattering;
  scattering.matte = bsdf.diffuse * cosines.x + bsdf.translucent * cosines.y;
  scattering.value = scattering.matte + mix(bsdf.f0, bsdf.f90, rim) * specular.value;
  scattering.density = dot(bsdf.chances.xyz, vec3f(cosines, specular.density));
  if (SHEEN && NoL > 0.0) {
    let NoH = dot(bsdf.normal, safeNormalize(l + bsdf.toViewer));
    let visibility = visibilityCharlie(max(NoL, 1e-3), bsdf.specular.toViewer.z, bsdf.sheenAlpha);
    scattering.value += bsdf.sheen * distributionCharlie(NoH, bsdf.sheenAlpha) * visibility * NoL;
  }
  if (CLEARCOAT && bsdf.chances.w > 0.0) {
    let coat = glossyTermsTowards(bsdf.coat, l, leastAlpha);
    scattering.value += bsdf.coatWeight * fresnelSchlick(vec3f(0.04), 1.0, coat.VoH) * coat.value;
    scattering.density += bsdf.chances.w * coat.density;
  }
  if (REFRACTS && TRANSMISSION && bsdf.glassChance > 0.0) {
    let glass = glossyTermsTowards(bsdf.glass, l, leastAlpha);
    scattering.glass = bsdf.glassColor * glass.value;
    scattering.value += scattering.glass;
    scattering.density += bsdf.glassChance * glass.density;
  }
  return scattering;
}

struct BsdfSample {
  // Zero if it fell below its lobe's horizon.
  direction: vec3f,
  // Of the lobe that it came from.
  roughness: f32,
  matte: bool,
  refracted: bool,
}

fn sampleBsdf(bsdf: Bsdf, random: vec2f) -> BsdfSample {
  let c = bsdf.chances;
  let ends = vec4f(c.x, c.x + c.y, c.x + c.y + c.z, c.x + c.y + c.z + c.w);
  let passed = vec4f(vec4f(random.x) >= ends);
  let chance = dot(vec4f(1.0, passed.xyz) - passed, c) + passed.w * bsdf.glassChance;
  // What is left of the number that chose the lobe is as evenly spread as it was.
  let within = vec2f(min((random.x - dot(passed, c)) / max(chance, 1e-9), 0.999999), random.y);
  let matte = passed.y == 0.0;
  let refracted = REFRACTS && TRANSMISSION && passed.w > 0.0 && bsdf.glassChance > 0.0;
  var lobe = bsdf.specular;
  if (refracted) {
    lobe = bsdf.glass;
  } else if (CLEARCOAT && passed.z > 0.0 && c.w > 0.0) {
    lobe = bsdf.coat;
  }
  let local = select(sampleGlossy(lobe, within), sampleMatte(within), matte);
  let side = select(1.0, -1.0, matte && passed.x > 0.0) * f32(local.z > 0.0);
  return BsdfSample(lobe.frame * local * side, select(sqrt(lobe.alpha.y), 1.0, matte), matte, refracted);
}
