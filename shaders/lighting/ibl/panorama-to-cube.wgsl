#include "cube.wgsl"
#include "panorama.wgsl"

@group(0) @binding(0) var panorama: texture_2d<f32>;
@group(0) @binding(1) var wrappingSampler: sampler;

@fragment
fn panoramaToCube(screen: Screen) -> @location(0) vec4f {
  // Enough taps that a sun one texel wide keeps its energy.
  let taps = textureDimensions(panorama).x / 1024u + 1u;
  let texel = dpdx(screen.uv.x);
  var sum = vec3f(0.0);
  for (var i = 0u; i < taps * taps; i++) {
    let offset = (vec2f(f32(i % taps), f32(i / taps)) + 0.5) / f32(taps) - 0.5;
    let direction = cubeDirection(screen.instance, screen.uv + offset * texel);
    sum += textureSampleLevel(panorama, wrappingSampler, panoramaUv(direction), 0.0).rgb;
  }
  return vec4f(sum / f32(taps * taps), 1.0);
}
