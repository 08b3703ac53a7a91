#include "../common/fullscreen.wgsl"
#include "../common/math.wgsl"

// A blur through a chain of ever smaller pictures (Bjorge, "Bandwidth-Efficient Rendering").

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linearSampler: sampler;

// Caps what one pixel may spread, so that a glint does not flash.
const BRIGHTEST_GLOW = 30.0;

fn tap(uv: vec2f, index: u32, count: u32, radius: f32) -> vec3f {
  let angle = (f32(index) + 0.5) * 2.0 * PI / f32(count);
  let offset = vec2f(cos(angle), sin(angle)) * radius / vec2f(textureDimensions(source));
  return textureSampleLevel(source, linearSampler, uv + offset, 0.0).rgb;
}

fn ring(uv: vec2f, count: u32, radius: f32) -> vec3f {
  var sum = vec3f(0.0);
  for (var i = 0u; i < count; i++) {
    sum += tap(uv, i, count, radius);
  }
  return sum / f32(count);
}

// Keeps the light that a screen cannot show, with a soft knee.
@fragment
fn extractGlow(screen: Screen) -> @location(0) vec4f {
  var sum = vec3f(0.0);
  for (var i = 0u; i < 4u; i++) {
    let light = tap(screen.uv, i, 4u, 1.414);
    let peak = max(maxOf(light), 1e-4);
    let excess = max(peak - 1.0, square(clamp(peak - 0.5, 0.0, 1.0)) / 2.0);
    sum += light * min(excess, BRIGHTEST_GLOW) / peak;
  }
  return vec4f(sum / 4.0, 0.0);
}

@fragment
fn shrinkGlow(screen: Screen) -> @location(0) vec4f {
  return vec4f(mix(tap(screen.uv, 0u, 1u, 0.0), ring(screen.uv, 4u, 1.414), 0.7), 0.0);
}

@fragment
fn spreadGlow(screen: Screen) -> @location(0) vec4f {
  return vec4f(ring(screen.uv, 8u, 0.9), 0.0);
}

// The instance is the strength in thousandths. Glow needs alpha to show over an empty page.
@fragment
fn addGlow(screen: Screen) -> @location(0) vec4f {
  let glow = ring(screen.uv, 4u, 0.7) * f32(screen.instance) / 1000.0;
  return vec4f(glow, saturate(maxOf(glow)));
}
