#include "accumulator.wgsl"

@group(0) @binding(0) var<storage> accumulators: array<Accumulators>;
@group(0) @binding(1) var shadow: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn shadeGroundPoints(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(shadow);
  let accumulator = unpackAccumulator(accumulators[id.y * size.x + id.x].lobes[0]);
  // With no light from all around to block, the shadow goes by how much of the sky is hidden.
  let lit = (luminanceOf(accumulator.arriving.rgb) + 1e-4 * accumulator.arriving.a) / (luminanceOf(accumulator.open.rgb) + 1e-4 * accumulator.open.a + 1e-9);
  let outwards = length((vec2f(id.xy) + 0.5) / vec2f(size) * 2.0 - 1.0);
  // Away from the content only a strong shadow is kept. Faint ones would tint the whole element,
  // and show its edges on the page.
  let faint = 0.4 * smoothstep(0.1, 0.55, outwards);
  let darkness = pow(saturate((1.0 - lit - faint) / (1.0 - faint)), 1.0 + faint);
  textureStore(shadow, id.xy, vec4f(darkness * (1.0 - smoothstep(0.55, 1.0, outwards))));
}
