#include "halves.wgsl"
#include "luminance.wgsl"

// What the rays of one lobe found at one point, as weighted means of exposed light. Only ratios of
// these are ever shown, so where no ray is blocked the noise cancels exactly (Heitz, Hill and
// McGuire, "Combining Analytic Direct Illumination and Stochastic Shadows").
struct Accumulator {
  // rgb: the environment's light that arrives. a: the weight of the rays that got out.
  arriving: vec4f,
  // rgb: the light that would arrive with nothing in the way. a: the weight of all rays.
  open: vec4f,
  // rgb: the light from what the other rays met. a: their weight.
  bounced: vec4f,
}

struct PackedAccumulator {
  arriving: vec2u,
  open: vec2u,
  bounced: vec2u,
}

// Diffuse, specular and, if any opaque surface has one, clearcoat.
const LOBES = 2u + u32(COAT_LOBE);

struct Accumulators {
  lobes: array<PackedAccumulator, LOBES>,
  // Whether any of the point's first rays met anything.
  obstructed: u32,
  // The share of its missing light that the point is given back, so that a room stays legible.
  fill: f32,
}

// 1 for a lobe that shows a clear image of what it reflects, and 0 for one that shows none.
fn sharpnessOf(roughness: f32) -> f32 {
  return 1.0 - smoothstep(0.2, 0.7, roughness);
}

fn packAccumulator(accumulator: Accumulator) -> PackedAccumulator {
  return PackedAccumulator(packHalves(accumulator.arriving), packHalves(accumulator.open), packHalves(accumulator.bounced));
}

fn unpackAccumulator(words: PackedAccumulator) -> Accumulator {
  return Accumulator(unpackHalves(words.arriving), unpackHalves(words.open), unpackHalves(words.bounced));
}

fn accumulate(sum: Accumulator, accumulator: Accumulator, direct: f32, bounced: f32) -> Accumulator {
  return Accumulator(sum.arriving + accumulator.arriving * direct, sum.open + accumulator.open * direct, sum.bounced + accumulator.bounced * bounced);
}

// rgb: the share of the environment's light that arrives. a: the share of the lobe that is open.
fn openShareOf(accumulator: Accumulator) -> vec4f {
  return saturate((accumulator.arriving + 1e-6) / (accumulator.open + 1e-6));
}

fn indexOfPoint(points: texture_2d<u32>, texel: vec2i) -> i32 {
  let size = vec2i(textureDimensions(points));
  let inside = clamp(texel, vec2i(0), size - 1);
  return inside.y * size.x + inside.x;
}
