#include "shade.wgsl"
#include "../tracing/accumulator.wgsl"

// What the points around a pixel have found, for each lobe.
struct TracedLobes {
  diffuse: Accumulator,
  specular: Accumulator,
  clearcoat: Accumulator,
  fill: f32,
}

fn tracedLight(unoccluded: vec3f, accumulator: Accumulator) -> vec3f {
  let visibility = openShareOf(accumulator);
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

fn tracedAmbient(ambient: Ambient, s: Surface, lobes: Lobes, found: TracedLobes) -> Ambient {
  var traced = ambient;
  traced.diffuse = tracedLight(ambient.diffuse, found.diffuse);
  traced.specular = tracedLight(ambient.specular, found.specular);
  if (CLEARCOAT) {
    traced.clearcoat = tracedLight(ambient.clearcoat, found.clearcoat);
  }
  // An occlusion map adds only what the geometry does not explain.
  let unexplained = saturate(s.occlusion / max(openShareOf(found.diffuse).a, 1e-3));
  traced = applyOcclusion(traced, unexplained, lobes.NoV, s.roughness);
  let open = applyOcclusion(ambient, s.occlusion, lobes.NoV, s.roughness);
  return Ambient(
    filled(traced.diffuse, open.diffuse, found.fill),
    filled(traced.specular, open.specular, found.fill * (1.0 - sharpnessOf(s.roughness))),
    filled(traced.clearcoat, open.clearcoat, found.fill * (1.0 - sharpnessOf(s.clearcoatRoughness))),
  );
}
