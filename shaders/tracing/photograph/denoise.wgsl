#include "print.wgsl"

// One round of an à-trous filter that is stopped by the guides, and by any step that is larger than
// the noise (Schied et al., "Spatiotemporal Variance-Guided Filtering"). As the noise falls, it does less.

struct Round {
  gap: i32,
  // A step of so many standard errors is as likely to be noise as not.
  tolerance: f32,
  task: u32,
}

// A few samples tell their own variance badly, so neighbours pool theirs.
const POOL_VARIANCE = 0u;
const FILTER_LIGHT = 1u;
// And then put the albedo back, with the noise that chance has left in it.
const FILTER_AND_MODULATE = 2u;
const FILTER_PICTURE = 3u;

// How much the albedo differs from sample to sample where chance decides it, as a share of itself.
const CHANCE_DEVIATION = 0.4;
// How many times as bright as its neighbours a speck may stay.
const SPECK_CONTRAST = 1.5;

@group(0) @binding(0) var<uniform> round: Round;
@group(0) @binding(1) var guides: texture_2d<u32>;
@group(0) @binding(2) var noisy: texture_2d<u32>;
@group(0) @binding(3) var smoothed: texture_storage_2d<rgba32uint, write>;

fn squaredLength(v: vec3f) -> f32 {
  return dot(v, v);
}

@compute @workgroup_size(8, 8)
fn denoise(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2i(textureDimensions(noisy));
  let pixel = vec2i(id.xy);
  if (any(pixel >= size)) {
    return;
  }
  var print = printAt(noisy, pixel);
  let guide = textureLoad(guides, pixel, 0);
  let albedo = unpackHalves(guide.xy);
  let normal = unpackHalves(guide.zw).xyz;
  let variance = print.deviation * print.deviation;
  let guideNoise = 6.0 * albedo.w / print.samples;
  // Steps are weighed by colour as the noise was measured, with the albedo in.
  var balance = vec3f(1.0);
  if (round.task != FILTER_PICTURE) {
    balance = modulationOf(albedo.rgb) / brightnessOf(modulationOf(albedo.rgb));
  }
  var brightest = 0.0;
  var sum = print.color;
  var variances = variance;
  var total = 1.0;
  for (var i = 0; i < 8 * i32(print.coverage > 0.0); i++) {
    let tap = i + i32(i >= 4);
    let offset = vec2i(tap % 3, tap / 3) - 1;
    let at = pixel + offset * round.gap;
    if (any(at < vec2i(0)) || any(at >= size)) {
      continue;
    }
    let other = printAt(noisy, at);
    brightest = max(brightest, brightnessOf(other.color.rgb * balance));
    let otherVariance = other.deviation * other.deviation;
    var apart = 50.0 * square(other.coverage - print.coverage);
    if (round.task != FILTER_PICTURE) {
      let otherGuide = textureLoad(guides, at, 0);
      let otherAlbedo = unpackHalves(otherGuide.xy).rgb;
      let contrast = (otherAlbedo - albedo.rgb) / (otherAlbedo + albedo.rgb + 0.1);
      apart += squaredLength(unpackHalves(otherGuide.zw).xyz - normal) / (0.03 + guideNoise);
      apart += squaredLength(contrast) / (0.1 + guideNoise);
    }
    if (round.task != POOL_VARIANCE) {
      let step = other.color - print.color;
      let steps = vec2f(square(brightnessOf(step.rgb * balance)), square(step.a));
      apart += dot(steps / (variance + otherVariance + 1e-7), vec2f(1.0 / square(round.tolerance)));
    }
    let weight = exp2(-f32(dot(offset, offset)) * 0.7 - apart);
    sum += other.color * weight;
    variances += otherVariance * weight * select(weight, 1.0, round.task == POOL_VARIANCE);
    total += weight;
  }
  if (round.task == POOL_VARIANCE) {
    // A speck, which owes nearly all its light to one path, would be spread into a blotch.
    let own = brightnessOf(print.color.rgb * balance);
    let kept = select(1.0, saturate(SPECK_CONTRAST * brightest / max(own, 1e-9)), print.deviation.x > 0.7 * own && print.coverage > 0.0);
    print.color = vec4f(print.color.rgb * kept, print.color.a);
    print.deviation = sqrt(abs(variances - vec2f(variance.x * (1.0 - kept * kept), 0.0)) / total);
  } else {
    print.color = sum / total;
    print.deviation = sqrt(variances) / total;
  }
  if (round.task == FILTER_AND_MODULATE) {
    print.color = vec4f(print.color.rgb * modulationOf(albedo.rgb), print.color.a);
    let share = CHANCE_DEVIATION * sqrt(albedo.w / print.samples);
    print.deviation = vec2f(brightnessOf(print.color.rgb), print.color.a) * share;
  }
  textureStore(smoothed, pixel, packPrint(print));
}
