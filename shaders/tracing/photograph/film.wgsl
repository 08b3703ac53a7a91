#include "print.wgsl"

// What the samples of one pixel have found.
struct FilmPixel {
  // Sums: of exposed light and its squared brightness, and of the share of the page that shows.
  light: vec3f,
  squares: f32,
  page: vec3f,
  // The number of samples, and in the upper half, of those that met a surface.
  counts: u32,
  // Means, as half floats, of its `Guides`.
  guides: vec4u,
}

// Of the first surface that shows no clear image. They tell the denoiser detail from noise.
struct Guides {
  albedo: vec3f,
  // 1 if chance decided which surface that was.
  byChance: f32,
  normal: vec3f,
  unlit: f32,
}

// A half float would round away what any later sample adds to them.
const GUIDE_SAMPLES = 256.0;

// A buffer can hold only some rows of a large picture.
struct Band {
  size: vec2u,
  top: u32,
  bottom: u32,
}

fn samplesOf(pixel: FilmPixel) -> f32 {
  return f32(pixel.counts & 0xffffu);
}

// The standard error of the pixel's mean light.
fn deviationOf(pixel: FilmPixel) -> f32 {
  let samples = max(samplesOf(pixel), 1.0);
  return sqrt(max(pixel.squares / samples - square(brightnessOf(pixel.light) / samples), 0.0) / samples);
}
