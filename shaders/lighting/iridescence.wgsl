#include "brdf.wgsl"

// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence".

// The eye's response, as linear sRGB, to a path difference in nanometres.
fn spectralResponse(pathDifference: f32, shift: vec3f) -> vec3f {
  // In microns, which keeps the Gaussians' constants within a float's comfortable range.
  let phase = 2e-3 * PI * pathDifference;
  let variance = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
  let centre = vec4f(1.681, 1.7953, 2.2084, 2.2399);
  let height = vec4f(5.4856, 4.4201, 5.2481, 0.97470) / 1.0685;
  let lobes = height * sqrt(2.0 * PI * variance) * cos(centre * phase + shift.xyzx) * exp(-variance * phase * phase);
  let srgbOfXyz = mat3x3f(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
  return srgbOfXyz * vec3f(lobes.x + lobes.w, lobes.yz);
}

fn fresnelIridescent(baseF0: vec3f, ior: f32, thickness: f32, cosine: f32) -> vec3f {
  // A vanishing film must leave the base as it is.
  let filmIor = mix(1.0, ior, smoothstep(0.0, 0.03, thickness));
  let cosineInFilm = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / square(filmIor)));
  let top = fresnelSchlick(vec3f(square((filmIor - 1.0) / (filmIor + 1.0))), 1.0, cosine).x;

  let root = sqrt(clamp(baseF0, vec3f(0.0), vec3f(0.9999)));
  let baseIor = (1.0 + root) / (1.0 - root);
  let contrast = (baseIor - filmIor) / (baseIor + filmIor);
  let bottom = fresnelSchlick(contrast * contrast, 1.0, cosineInFilm);

  let pathDifference = 2.0 * filmIor * thickness * cosineInFilm;
  let shift = PI + select(vec3f(0.0), vec3f(PI), baseIor < vec3f(filmIor));
  let roundTrip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
  let escaped = square(1.0 - top) * bottom / (1.0 - roundTrip);
  let first = (escaped - (1.0 - top)) * sqrt(roundTrip);
  let fringes = first * (spectralResponse(pathDifference, shift) +
    sqrt(roundTrip) * spectralResponse(2.0 * pathDifference, 2.0 * shift));
  return saturate(top + escaped + 2.0 * fringes);
}
