#include "../common/math.wgsl"

// Khronos PBR Neutral.
fn toneMap(light: vec3f) -> vec3f {
  let darkest = minOf(light);
  let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
  let peak = max(maxOf(color), 0.76);
  let newPeak = 1.0 - 0.24 * 0.24 / (peak - 0.52);
  return mix(vec3f(newPeak), color * newPeak / peak, 1.0 / (0.15 * (peak - newPeak) + 1.0));
}
