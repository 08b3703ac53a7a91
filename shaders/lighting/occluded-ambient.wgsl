#include "point-grid.wgsl"
#include "shading-points.wgsl"
#include "traced-ambient.wgsl"

@group(2) @binding(1) var points: texture_2d<u32>;
@group(2) @binding(2) var<storage> accumulators: array<Accumulators>;

// The four points around a pixel. Their weights sum to 1, or to 0 if there is none.
struct Neighbours {
  first: vec2i,
  weights: vec4f,
  values: vec4f,
}

fn neighboursOf(s: Surface, pixel: vec2f) -> Neighbours {
  let place = (pixel - 0.5 - f32(grid.stride / 2)) / f32(grid.stride);
  let spacing = pixelSizeAt(s.position) * f32(grid.stride);
  var found = Neighbours(vec2i(floor(place)), vec4f(0.0), vec4f(0.0));
  for (var i = 0; i < 4; i++) {
    let texel = found.first + vec2i(i & 1, i >> 1u);
    let point = pointAt(points, texel);
    let nearness = 1.02 - abs(vec2f(texel) - place);
    let likeness = likenessOf(point, s.position, s.normal, s.faceNormal, spacing);
    found.weights[i] = select(0.0, nearness.x * nearness.y * likeness, point.present);
    found.values[i] = point.value;
  }
  found.weights /= max(dot(found.weights, vec4f(1.0)), 1e-20);
  return found;
}

fn indexOfNeighbour(neighbours: Neighbours, i: i32) -> i32 {
  return indexOfPoint(points, neighbours.first + vec2i(i & 1, i >> 1u));
}

fn accumulatorAmong(neighbours: Neighbours, lobe: u32) -> Accumulator {
  var sum: Accumulator;
  for (var i = 0; i < 4; i++) {
    let index = indexOfNeighbour(neighbours, i);
    sum = accumulate(sum, unpackAccumulator(accumulators[index].lobes[lobe]), neighbours.weights[i], neighbours.weights[i]);
  }
  return sum;
}

fn occludeAmbient(ambient: Ambient, s: Surface, lobes: Lobes, pixel: vec2f) -> Ambient {
  let neighbours = neighboursOf(s, pixel);
  if (grid.traced == 0u) {
    let seen = 1.0 - dot(neighbours.weights, 1.0 - neighbours.values);
    let visibility = min(seen, s.occlusion);
    var occluded = applyOcclusion(ambient, visibility, lobes.NoV, s.roughness);
    // What blocks the light is likely of the same colour, and passes some of it on.
    let albedo = s.baseColor * 0.55;
    occluded.diffuse = ambient.diffuse * min(seen / (1.0 - albedo * (1.0 - seen)), vec3f(s.occlusion));
    return occluded;
  }
  var found: TracedLobes;
  found.diffuse = accumulatorAmong(neighbours, 0u);
  found.specular = accumulatorAmong(neighbours, 1u);
  if (CLEARCOAT) {
    found.clearcoat = accumulatorAmong(neighbours, LOBES - 1u);
  }
  for (var i = 0; i < 4; i++) {
    found.fill += neighbours.weights[i] * accumulators[indexOfNeighbour(neighbours, i)].fill;
  }
  return tracedAmbient(ambient, s, lobes, found);
}
