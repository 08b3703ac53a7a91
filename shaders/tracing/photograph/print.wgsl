#include "../halves.wgsl"

// One pixel of the developed picture, which the denoiser works on.
struct Print {
  // Premultiplied.
  color: vec4f,
  // The standard errors of its light and its alpha.
  deviation: vec2f,
  // The share of the pixel that the content covers, and the number of samples in its guides.
  coverage: f32,
  samples: f32,
}

fn packPrint(print: Print) -> vec4u {
  return vec4u(packHalves(print.color), packHalves(vec4f(print.deviation, print.coverage, print.samples)));
}

fn printAt(prints: texture_2d<u32>, pixel: vec2i) -> Print {
  let words = textureLoad(prints, pixel, 0);
  let more = unpackHalves(words.zw);
  return Print(unpackHalves(words.xy), more.xy, more.z, more.w);
}

// Unlike luminance, it counts noise in the blue as much as in the green.
fn brightnessOf(color: vec3f) -> f32 {
  return sqrt(dot(color, color) / 3.0);
}

// Light is denoised over this, so that a texture's detail is left alone.
fn modulationOf(albedo: vec3f) -> vec3f {
  return albedo + 0.03;
}
