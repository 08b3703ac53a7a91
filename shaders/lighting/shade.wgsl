#include "lighting.wgsl"
#include "brdf.wgsl"
#include "../gpu-scene/surface.wgsl"

// Chosen by the pipeline: `occludeAmbient`, `shadePunctual` (punctual.wgsl) and `fresnelIridescent`
// (iridescence.wgsl). Each has a stand-in for a scene that does not need it.

// Light from all around, as each lobe gathers it.
struct Ambient {
  diffuse: vec3f,
  specular: vec3f,
  clearcoat: vec3f,
}

// What the lobes of a surface have in common for every light.
struct Lobes {
  toViewer: vec3f,
  NoV: f32,
  specularAlbedo: vec3f,
  // Makes up for light that bounces more than once between microfacets.
  multipleScattering: vec3f,
  // The share of light that enters the dielectric.
  entering: f32,
  filmDielectric: vec3f,
  filmMetal: vec3f,
  // The tangent, bitangent and normal of an anisotropic lobe.
  frame: mat3x3f,
  sheenAlbedo: f32,
  clearcoatAlbedo: f32,
  // The shares that the sheen and the clearcoat let through.
  underSheen: f32,
  underClearcoat: f32,
}

// x and y: the GGX albedo is f0 x + f90 y. z: the sheen's albedo.
fn dfgTerms(NoV: f32, roughness: f32) -> vec3f {
  return textureSampleLevel(dfgLut, linearSampler, (vec2f(NoV, roughness) * 31.0 + 0.5) / 32.0, 0.0).xyz;
}

// Fdez-Aguera, "A Multiple-Scattering Microfacet Model for Real-Time Image-Based Lighting".
fn scatteringGain(f0: vec3f, f90: f32, terms: vec3f) -> vec3f {
  return 1.0 / (1.0 - (1.0 - terms.x - terms.y) * mix(f0, vec3f(f90), 1.0 / 21.0));
}

fn lobesOf(s: Surface, toViewer: vec3f) -> Lobes {
  var lobes: Lobes;
  lobes.toViewer = toViewer;
  // Mapped and interpolated normals can face slightly away.
  lobes.NoV = clamp(dot(s.normal, lobes.toViewer), 1e-3, 1.0);
  let terms = dfgTerms(lobes.NoV, s.roughness);
  let f0 = s.dielectricF0 * s.specularWeight;
  var dielectric = f0 * terms.x + s.specularWeight * terms.y;
  var metal = s.baseColor * terms.x + terms.y;
  if (IRIDESCENCE) {
    lobes.filmDielectric = fresnelIridescent(f0, s.iridescenceIor, s.iridescenceThickness, lobes.NoV);
    lobes.filmMetal = fresnelIridescent(s.baseColor, s.iridescenceIor, s.iridescenceThickness, lobes.NoV);
    dielectric = mix(dielectric, lobes.filmDielectric * (terms.x + terms.y), s.iridescence);
    metal = mix(metal, lobes.filmMetal * (terms.x + terms.y), s.iridescence);
  }
  let dielectricGain = scatteringGain(f0, s.specularWeight, terms);
  let metalGain = scatteringGain(s.baseColor, 1.0, terms);
  lobes.specularAlbedo = mix(dielectric * dielectricGain, metal * metalGain, s.metallic);
  lobes.multipleScattering = mix(dielectricGain, metalGain, s.metallic);
  lobes.entering = saturate(1.0 - maxOf(dielectric * dielectricGain)) * (1.0 - s.metallic);

  if (ANISOTROPY) {
    let bitangent = safeNormalize(cross(s.normal, s.anisotropyDirection));
    lobes.frame = mat3x3f(cross(bitangent, s.normal), bitangent, s.normal);
  }
  if (SHEEN) {
    lobes.sheenAlbedo = dfgTerms(lobes.NoV, s.sheenRoughness).z;
  }
  if (CLEARCOAT) {
    let coat = dfgTerms(saturate(dot(s.clearcoatNormal, lobes.toViewer)), s.clearcoatRoughness);
    lobes.clearcoatAlbedo = s.clearcoat * (0.04 * coat.x + coat.y);
  }
  lobes.underSheen = 1.0 - maxOf(s.sheenColor) * lobes.sheenAlbedo;
  lobes.underClearcoat = 1.0 - lobes.clearcoatAlbedo;
  return lobes;
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers, 2014).
fn dominantDirection(normal: vec3f, v: vec3f, roughness: f32) -> vec3f {
  let alpha = roughness * roughness;
  return normalize(mix(normal, reflect(-v, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
}

fn ambientAt(s: Surface, lobes: Lobes) -> Ambient {
  var normal = s.normal;
  if (ANISOTROPY) {
    // A normal bent towards the viewer smears the reflection along the tangent.
    let bent = safeNormalize(cross(cross(lobes.frame[1], lobes.toViewer), lobes.frame[1]));
    normal = normalize(mix(bent, normal, square(square(1.0 - s.anisotropy * (1.0 - s.roughness)))));
  }
  var ambient: Ambient;
  ambient.diffuse = environmentIrradiance(s.normal);
  ambient.specular = environmentRadiance(dominantDirection(normal, lobes.toViewer, s.roughness), s.roughness);
  if (CLEARCOAT) {
    let direction = dominantDirection(s.clearcoatNormal, lobes.toViewer, s.clearcoatRoughness);
    ambient.clearcoat = environmentRadiance(direction, s.clearcoatRoughness);
  }
  return ambient;
}

// Darkens ambient light by one visibility figure (Lagarde and de Rousiers, 2014).
fn applyOcclusion(ambient: Ambient, visibility: f32, NoV: f32, roughness: f32) -> Ambient {
  let specular = saturate(pow(NoV + visibility, exp2(-16.0 * roughness * roughness - 1.0)) - 1.0 + visibility);
  return Ambient(ambient.diffuse * visibility, ambient.specular * specular, ambient.clearcoat * specular);
}

// The exposed light that leaves a surface towards the viewer, but for what shows through glass.
fn shade(s: Surface, lobes: Lobes, pixel: vec2f) -> vec3f {
  let ambient = occludeAmbient(ambientAt(s, lobes), s, lobes, pixel);
  var body = s.baseColor * ambient.diffuse;
  if (DIFFUSE_TRANSMISSION) {
    let behind = environmentIrradiance(-s.normal) * s.occlusion;
    body = mix(body, s.diffuseTransmissionColor * behind, s.diffuseTransmission);
  }
  var color = body * lobes.entering * (1.0 - s.transmission) + lobes.specularAlbedo * ambient.specular;
  color = color * lobes.underSheen + s.sheenColor * lobes.sheenAlbedo * ambient.diffuse;
  color = (color + s.emissive) * lobes.underClearcoat + lobes.clearcoatAlbedo * ambient.clearcoat;
  color = (color + shadePunctual(s, lobes)) * lighting.exposure;
  return clamp(select(color, s.baseColor + s.emissive, s.unlit), vec3f(0.0), vec3f(BRIGHTEST));
}
