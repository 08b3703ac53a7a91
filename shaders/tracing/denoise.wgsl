#include "point-material.wgsl"
#include "../lighting/shading-points.wgsl"
#include "accumulator.wgsl"

// One round of an edge-avoiding à-trous filter (Dammertz et al., 2010). The rounds with gaps of 1
// and 2 together weigh each point of a 4 x 4 square alike, and such a square shares one set of rays.

struct Round {
  gap: i32,
  // A larger step in visibility is the edge of a shadow rather than noise.
  noise: f32,
}

@group(0) @binding(0) var<uniform> round: Round;
@group(0) @binding(1) var points: texture_2d<u32>;
@group(0) @binding(2) var pointMaterials: texture_2d<u32>;
@group(0) @binding(3) var<storage> noisy: array<Accumulators>;
@group(0) @binding(4) var<storage, read_write> smoothed: array<Accumulators>;

fn brightnessOf(accumulator: Accumulator) -> f32 {
  return sqrt((luminanceOf(accumulator.arriving.rgb) + 1e-6) / (luminanceOf(accumulator.open.rgb) + 1e-6));
}

// A reflection may be blurred about as far as its roughness blurs it. The first round is lenient,
// since on a thin curved part no two points face the same way.
fn glossyLikeness(cosine: f32, roughness: f32, otherRoughness: f32) -> f32 {
  let reach = saturate(1.6 + 8.0 * roughness - f32(round.gap));
  let spread = select(0.03, 0.25, round.gap == 1) + 0.2 * roughness * roughness;
  return reach * exp((cosine - 1.0) / spread - 8.0 * square(roughness - otherRoughness));
}

@compute @workgroup_size(8, 8)
fn denoise(@builtin(global_invocation_id) id: vec3u) {
  let texel = vec2i(id.xy);
  let point = pointAt(points, texel);
  if (!point.present) {
    return;
  }
  let pointMaterial = pointMaterialAt(pointMaterials, texel);
  let index = indexOfPoint(points, texel);
  for (var lobe = 0u; lobe < LOBES; lobe++) {
    var sum = unpackAccumulator(noisy[index].lobes[lobe]);
    let brightness = brightnessOf(sum);
    var total = vec2f(1.0);
    var fill = noisy[index].fill;
    for (var i = 0; i < 8; i++) {
      let tap = i + i32(i >= 4);
      let offset = vec2i(tap % 3, tap / 3) - 1;
      let at = texel + offset * round.gap;
      let other = pointAt(points, at);
      let otherMaterial = pointMaterialAt(pointMaterials, at);
      let cosine = dot(point.normal, other.normal);
      var likeness = alignment(max(cosine, dot(pointMaterial.faceNormal, otherMaterial.faceNormal)));
      if (lobe == 1u) {
        likeness = glossyLikeness(cosine, point.value, other.value);
      } else if (COAT_LOBE && lobe == 2u) {
        likeness = glossyLikeness(dot(pointMaterial.coatNormal, otherMaterial.coatNormal), pointMaterial.coatRoughness, otherMaterial.coatRoughness);
      }
      likeness *= flatness(other.position - point.position, pointMaterial.faceNormal, pointMaterial.spacing * f32(round.gap));
      let accumulator = unpackAccumulator(noisy[indexOfPoint(points, at)].lobes[lobe]);
      let bounced = select(0.0, likeness * exp2(-f32(dot(offset, offset))), other.present);
      let direct = bounced * exp(-square((brightnessOf(accumulator) - brightness) / round.noise));
      sum = accumulate(sum, accumulator, direct, bounced);
      total += vec2f(direct, bounced);
      fill += noisy[indexOfPoint(points, at)].fill * bounced;
    }
    if (lobe == 0u) {
      smoothed[index].fill = fill / total.y;
    }
    smoothed[index].lobes[lobe] = packAccumulator(accumulate(Accumulator(), sum, 1.0 / total.x, 1.0 / total.y));
  }
}
