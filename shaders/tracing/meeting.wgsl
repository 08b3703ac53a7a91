#include "../lighting/shade.wgsl"
#include "media.wgsl"

// A surface as one ray meets it: from one direction, out of one medium.
struct Meeting {
  surface: Surface,
  lobes: Lobes,
  toViewer: vec3f,
  coverage: f32,
  // The share of light that glass lets through, and its colour.
  transmission: f32,
  tint: vec3f,
  // Whether that light is refracted or blurred. Otherwise it goes straight on.
  bends: bool,
  solid: bool,
  enters: bool,
  // The index beyond the face over that before it, and the cosine of the refracted ray.
  eta: f32,
  cosineBeyond: f32,
}

// A pane that blurs less than this is passed as if it were smooth.
const SMOOTH_PANE = 0.03;

// How much of its roughness a pane of the selected material gives to what passes it.
fn paneBlur() -> f32 {
  return saturate(iorFactor() * 2.0 - 2.0);
}

// Mapped and interpolated normals can face away from the viewer.
fn turnedTowards(normal: vec3f, toViewer: vec3f) -> vec3f {
  return normalize(normal + toViewer * max(0.02 - dot(normal, toViewer), 0.0));
}

fn headOnReflectance(eta: f32) -> f32 {
  return square((eta - 1.0) / (eta + 1.0));
}

// Lobes are made at least as rough as `blur`. `band` is as for `relativeIndex`.
fn meetingWith(hit: Hit, face: Face, direction: vec3f, blur: f32, band: f32) -> Meeting {
  var s = hit.surface;
  var met: Meeting;
  met.toViewer = -direction;
  met.solid = REFRACTS && isSolidGlass();
  met.enters = dot(face.front, direction) < 0.0;
  met.bends = met.solid || (REFRACTS && TRANSMISSION && s.roughness * paneBlur() > SMOOTH_PANE);
  s.normal = turnedTowards(s.normal, met.toViewer);
  s.clearcoatNormal = turnedTowards(s.clearcoatNormal, met.toViewer);
  s.roughness = max(s.roughness, blur);
  s.clearcoatRoughness = max(s.clearcoatRoughness, blur);
  met.eta = 1.0;
  if (met.solid) {
    met.eta = relativeIndex(met.enters, band);
    // The material's reflectance is that against air.
    let contrast = headOnReflectance(met.eta) / max(headOnReflectance(indexOf(material + 1u)), 1e-6);
    s.dielectricF0 = saturate(s.dielectricF0 * contrast);
    s.specularWeight *= saturate(contrast * 50.0);
    s.clearcoat *= f32(met.enters);
  }
  let cosine = dot(s.normal, met.toViewer);
  met.cosineBeyond = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / square(met.eta)));

  // Fresnel's term goes by the angle in the thinner medium.
  var slant = met.toViewer;
  if (met.eta < 1.0) {
    slant = s.normal * met.cosineBeyond + safeNormalize(met.toViewer - s.normal * cosine) * sqrt(1.0 - square(met.cosineBeyond));
  }
  met.lobes = lobesOf(s, slant);
  met.lobes.NoV = cosine;
  if (met.eta < 1.0 && met.cosineBeyond == 0.0) {
    // Total internal reflection.
    met.lobes.specularAlbedo += met.lobes.entering * s.transmission;
    met.lobes.entering *= 1.0 - s.transmission;
    s.transmission = 0.0;
  }
  met.surface = s;
  met.coverage = hit.coverage;
  met.transmission = s.transmission * met.lobes.entering * met.lobes.underSheen * met.lobes.underClearcoat * f32(!s.unlit);
  met.tint = select(straightTintOf(hit), hit.tint, REFRACTS);
  return met;
}
