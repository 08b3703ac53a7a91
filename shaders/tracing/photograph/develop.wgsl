#include "../../common/page-tint.wgsl"
#include "film.wgsl"
#include "print.wgsl"

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<storage> film: array<FilmPixel>;
@group(0) @binding(2) var prints: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var guides: texture_storage_2d<rgba32uint, write>;

// Turns a band's sums into means, with the albedo taken out of the light.
@compute @workgroup_size(8, 8)
fn develop(@builtin(global_invocation_id) id: vec3u) {
  let at = id.xy + vec2u(0u, band.top);
  if (at.x >= band.size.x || at.y >= band.bottom) {
    return;
  }
  let pixel = film[id.y * band.size.x + id.x];
  let samples = samplesOf(pixel);
  let coverage = f32(pixel.counts >> 16u) / samples;
  let color = overPage(pixel.light / samples, saturate(pixel.page / samples));
  let albedo = unpackHalves(pixel.guides.xy);
  let modulation = modulationOf(albedo.rgb);
  // An alpha is noisy only where light passes the content.
  let alphaDeviation = sqrt(saturate(min(color.a, coverage - color.a)) / samples);
  let deviation = vec2f(deviationOf(pixel) / brightnessOf(modulation), alphaDeviation);
  textureStore(prints, at, packPrint(Print(vec4f(color.rgb / modulation, color.a), deviation, coverage, min(samples, GUIDE_SAMPLES))));
  textureStore(guides, at, pixel.guides);
}
