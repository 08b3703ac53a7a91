#include "../common/math.wgsl"

// From premultiplied to straight alpha.
fn straighten(color: vec4f) -> vec4f {
  return vec4f(color.rgb / max(color.a, 1e-5), color.a);
}

// `toneMap` is the chosen mapper. Light and picture are both premultiplied.
fn toDisplay(light: vec4f, unlit: f32) -> vec4f {
  let color = straighten(light).rgb;
  return vec4f(saturate(mix(toneMap(color), color, saturate(unlit / max(light.a, 1e-5)))), 1.0) * saturate(light.a);
}

// Each maps exposed light to linear display values.

// Khronos PBR Neutral.
fn neutralToneMap(light: vec3f) -> vec3f {
  let darkest = minOf(light);
  let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
  let peak = max(maxOf(color), 0.76);
  let newPeak = 1.0 - 0.24 * 0.24 / (peak - 0.52);
  return mix(vec3f(newPeak), color * newPeak / peak, 1.0 / (0.15 * (peak - newPeak) + 1.0));
}

fn reinhardToneMap(light: vec3f) -> vec3f {
  return light / (1.0 + light);
}

fn linearToneMap(light: vec3f) -> vec3f {
  return light;
}
