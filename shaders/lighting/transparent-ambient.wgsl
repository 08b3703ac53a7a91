#include "shading-points.wgsl"
#include "traced-ambient.wgsl"
#include "../tracing/transparent-points.wgsl"

const COAT_LOBE = false;

@group(3) @binding(TRANSPARENT_BINDING) var<storage> transparent: TransparentPoints;

// A surface behind the nearest has no points of its own, and keeps the light that it has without them.
fn occludeAmbient(ambient: Ambient, s: Surface, lobes: Lobes, pixel: vec2f) -> Ambient {
  let baked = applyOcclusion(ambient, s.occlusion, lobes.NoV, s.roughness);
  let stride = transparent.stride;
  if (stride == 0) {
    return baked;
  }
  let place = (pixel - 0.5 - f32(stride / 2)) / f32(stride);
  let spacing = pixelSizeAt(s.position) * f32(stride);
  var found: TracedLobes;
  var total = 0.0;
  for (var i = 0; i < 4; i++) {
    let texel = vec2i(floor(place)) + vec2i(i & 1, i >> 1u);
    let inside = clamp(texel, vec2i(0), transparent.size - 1);
    let stored = transparent.points[inside.y * transparent.size.x + inside.x];
    let point = unpackPoint(stored.packed);
    let nearness = 1.02 - abs(vec2f(texel) - place);
    let weight = select(0.0, nearness.x * nearness.y * likenessOf(point, s.position, s.normal, s.faceNormal, spacing), point.present);
    found.diffuse = accumulate(found.diffuse, unpackAccumulator(stored.diffuse), weight, weight);
    found.specular = accumulate(found.specular, unpackAccumulator(stored.specular), weight, weight);
    found.fill += stored.fill * weight;
    total += weight;
  }
  let each = 1.0 / max(total, 1e-20);
  let specular = accumulate(Accumulator(), found.specular, each, each);
  let traced = tracedAmbient(ambient, s, lobes, TracedLobes(accumulate(Accumulator(), found.diffuse, each, each), specular, specular, found.fill * each));
  let trust = smoothstep(0.0005, 0.005, total);
  return Ambient(mix(baked.diffuse, traced.diffuse, trust), mix(baked.specular, traced.specular, trust), mix(baked.clearcoat, traced.clearcoat, trust));
}
