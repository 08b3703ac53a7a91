#include "anisotropic-ggx.wgsl"
#include "shade.wgsl"

// `shadowAt` is in shadows.wgsl, or gives 1.

// A point light's highlight on a smoother surface would be smaller than any pixel.
const SMOOTHEST = 0.045;

const BINS_PER_AXIS = 32u;

// Where the masks of a position's column, row and depth slice start in `lightBins`.
fn binsAt(position: vec3f) -> vec3u {
  let depth = sqrt(saturate((dot(position - view.eye, view.forward) - lighting.binStart) / lighting.binDepth));
  let bins = vec3u(saturate(vec3f(uvOfPosition(position), depth)) * (f32(BINS_PER_AXIS) - 0.001));
  return (bins + vec3u(0u, 1u, 2u) * BINS_PER_AXIS) * lighting.binWords;
}

fn specularLobe(normal: vec3f, l: vec3f, v: vec3f, roughness: f32) -> f32 {
  let alpha = square(max(roughness, SMOOTHEST));
  let NoL = saturate(dot(normal, l));
  let NoH = saturate(dot(normal, safeNormalize(l + v)));
  return distributionGgx(NoH, alpha) * visibilityGgx(NoL, max(dot(normal, v), 1e-3), alpha) * NoL;
}

fn anisotropicLobe(s: Surface, lobes: Lobes, l: vec3f, h: vec3f) -> f32 {
  let across = square(max(s.roughness, SMOOTHEST));
  let alpha = vec2f(mix(across, 1.0, square(s.anisotropy)), across);
  let localL = vec3f((l * lobes.frame).xy, saturate(dot(s.normal, l)));
  let localV = vec3f((lobes.toViewer * lobes.frame).xy, lobes.NoV);
  return distributionGgxAnisotropic(h * lobes.frame, alpha) * visibilityGgxAnisotropic(localL, localV, alpha) * localL.z;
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
