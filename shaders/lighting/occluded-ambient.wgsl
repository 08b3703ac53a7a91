#include "shade.wgsl"
#include "point-grid.wgsl"
#include "shading-points.wgsl"
#include "../tracing/accumulator.wgsl"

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
    let likeness = flatness(point.position - s.position, s.faceNormal, spacing) * (alignment(dot(point.normal, s.normal)) + 0.01);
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

fn tracedLight(unoccluded: vec3f, accumulator: Accumulator) -> vec3f {
  let visibility = visibilityOf(accumulator);
  let bounced = accumulator.bounced.rgb / max(accumulator.bounced.a * lighting.exposure, 1e-12);
  // A pixel may face a sun that its points do not. Of such light they know nothing, and where they
  // are hemmed in it is more likely blocked than not.
  let known = min(unoccluded, 2.0 * accumulator.open.rgb / max(lighting.exposure, 1e-12));
  let doubt = visibility.rgb * visibility.rgb * visibility.a;
  return (known + (unoccluded - known) * doubt) * visibility.rgb + bounced * (1.0 - visibility.a);
}

// Makes up a share of what `traced` lacks of the brightness of `open`, so that light from a window
// or a lamp keeps its strength and its colour.
fn filled(traced: vec3f, open: vec3f, share: f32) -> vec3f {
  return traced + open * share * saturate(1.0 - luminanceOf(traced) / max(luminanceOf(open), 1e-20));
}

fn withFill(traced: Ambient, open: Ambient, s: Surface, neighbours: Neighbours) -> Ambient {
  var fill = 0.0;
  for (var i = 0; i < 4; i++) {
    fill += neighbours.weights[i] * accumulators[indexOfNeighbour(neighbours, i)].fill;
  }
  return Ambient(
    filled(traced.diffuse, open.diffuse, fill),
    filled(traced.specular, open.specular, fill * (1.0 - sharpnessOf(s.roughness))),
    filled(traced.clearcoat, open.clearcoat, fill * (1.0 - sharpnessOf(s.clearcoatRoughness))),
  );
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
  let diffuse = accumulatorAmong(neighbours, 0u);
  var traced = ambient;
  traced.diffuse = tracedLight(ambient.diffuse, diffuse);
  traced.specular = tracedLight(ambient.specular, accumulatorAmong(neighbours, 1u));
  if (CLEARCOAT) {
    traced.clearcoat = tracedLight(ambient.clearcoat, accumulatorAmong(neighbours, LOBES - 1u));
  }
  // An occlusion map adds only what the geometry does not explain.
  let unexplained = saturate(s.occlusion / max(visibilityOf(diffuse).a, 1e-3));
  traced = applyOcclusion(traced, unexplained, lobes.NoV, s.roughness);
  return withFill(traced, applyOcclusion(ambient, s.occlusion, lobes.NoV, s.roughness), s, neighbours);
}
