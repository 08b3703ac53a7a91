#include "lighting.wgsl"
#include "brdf.wgsl"
#include "surface.wgsl"

// `shadowAt` and `occludeAmbient` come from the passes that provide them, or from their fallbacks.
// So do the terms of anisotropy.wgsl and iridescence.wgsl.

// A point light's highlight on a smoother surface would be smaller than any pixel.
const SMOOTHEST = 0.045;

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
fn albedoTerms(NoV: f32, roughness: f32) -> vec3f {
  return textureSampleLevel(albedoTable, linearSampler, (vec2f(NoV, roughness) * 31.0 + 0.5) / 32.0, 0.0).xyz;
}

// Fdez-Aguera, "A Multiple-Scattering Microfacet Model for Real-Time Image-Based Lighting".
fn scatteringGain(f0: vec3f, f90: f32, terms: vec3f) -> vec3f {
  return 1.0 / (1.0 - (1.0 - terms.x - terms.y) * mix(f0, vec3f(f90), 1.0 / 21.0));
}

fn lobesOf(s: Surface) -> Lobes {
  var lobes: Lobes;
  lobes.toViewer = toViewer(s.position);
  // Mapped and interpolated normals can face slightly away.
  lobes.NoV = clamp(dot(s.normal, lobes.toViewer), 1e-3, 1.0);
  let terms = albedoTerms(lobes.NoV, s.roughness);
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
    lobes.sheenAlbedo = albedoTerms(lobes.NoV, s.sheenRoughness).z;
  }
  if (CLEARCOAT) {
    let coat = albedoTerms(saturate(dot(s.clearcoatNormal, lobes.toViewer)), s.clearcoatRoughness);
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

fn specularLobe(normal: vec3f, l: vec3f, v: vec3f, roughness: f32) -> f32 {
  let alpha = square(max(roughness, SMOOTHEST));
  let NoL = saturate(dot(normal, l));
  let NoH = saturate(dot(normal, safeNormalize(l + v)));
  return distributionGgx(NoH, alpha) * visibilityGgx(NoL, max(dot(normal, v), 1e-3), alpha) * NoL;
}

// The whole stack of lobes, times the cosine, for light from direction l.
fn reflectance(s: Surface, lobes: Lobes, l: vec3f) -> vec3f {
  let v = lobes.toViewer;
  let h = normalize(l + v + s.normal * 1e-5);
  let NoL = dot(s.normal, l);
  var dielectric = fresnelSchlick(s.dielectricF0, 1.0, dot(v, h)) * s.specularWeight;
  var metal = fresnelSchlick(s.baseColor, 1.0, dot(v, h));
  if (IRIDESCENCE) {
    dielectric = mix(dielectric, lobes.filmDielectric, s.iridescence);
    metal = mix(metal, lobes.filmMetal, s.iridescence);
  }
  var specular = specularLobe(s.normal, l, v, s.roughness);
  if (ANISOTROPY) {
    specular = select(specular, anisotropicLobe(s, lobes, l, h), s.anisotropy > 0.0);
  }
  let diffuse = s.baseColor * saturate(NoL) * (1.0 - maxOf(dielectric)) * (1.0 - s.metallic) / PI;
  var body = diffuse;
  if (DIFFUSE_TRANSMISSION) {
    body = mix(body, s.diffuseTransmissionColor * saturate(-NoL) * lobes.entering / PI, s.diffuseTransmission);
  }
  if (TRANSMISSION) {
    let through = specularLobe(s.normal, reflect(l, s.normal), v, s.roughness) * f32(NoL < 0.0);
    body = mix(body, s.baseColor * through * lobes.entering, s.transmission);
  }
  var color = body + mix(dielectric, metal, s.metallic) * specular * lobes.multipleScattering;
  if (SHEEN) {
    let alpha = sheenAlpha(s.sheenRoughness);
    let sheen = distributionCharlie(dot(s.normal, h), alpha) * visibilityCharlie(max(NoL, 1e-3), lobes.NoV, alpha);
    color = color * lobes.underSheen + s.sheenColor * sheen * saturate(NoL);
  }
  if (CLEARCOAT) {
    let fresnel = s.clearcoat * fresnelSchlick(vec3f(0.04), 1.0, dot(v, h));
    color = color * lobes.underClearcoat + fresnel * specularLobe(s.clearcoatNormal, l, v, s.clearcoatRoughness);
  }
  return color;
}

fn shadeLight(s: Surface, lobes: Lobes, index: u32) -> vec3f {
  let light = lights[index];
  let incident = incidentFrom(light, s.position);
  if (maxOf(incident.illuminance) <= 0.0) {
    return vec3f(0.0);
  }
  return reflectance(s, lobes, incident.toLight) * incident.illuminance * shadowAt(light, s, incident.toLight);
}

fn shadePunctual(s: Surface, lobes: Lobes) -> vec3f {
  var color = vec3f(0.0);
  if (GLOBAL_LIGHTS) {
    for (var i = 0u; i < lighting.globalCount; i++) {
      color += shadeLight(s, lobes, i);
    }
  }
  if (RANGED_LIGHTS) {
    let bins = binsAt(s.position);
    for (var word = 0u; word < lighting.binWords; word++) {
      var mask = lightBins[bins.x + word] & lightBins[bins.y + word] & lightBins[bins.z + word];
      for (; mask != 0u; mask &= mask - 1u) {
        color += shadeLight(s, lobes, lighting.globalCount + word * 32u + firstTrailingBit(mask));
      }
    }
  }
  return color;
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
  return select(clamp(color, vec3f(0.0), vec3f(BRIGHTEST)), s.baseColor, s.unlit);
}
