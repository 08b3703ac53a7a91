#include "cube.wgsl"
#include "../brdf.wgsl"

// Blurs a cube with the GGX lobe as seen head on (Karis, 2013). At roughness 1 that is the cosine
// lobe, so the same filter gives irradiance. The instance is face + 8 × roughness in thousandths.

@group(0) @binding(0) var source: texture_cube<f32>;
@group(0) @binding(1) var linearSampler: sampler;

// Narrow lobes: importance samples, each from the mip level of its own solid angle.
@fragment
fn filterSampled(screen: Screen) -> @location(0) vec4f {
  let alpha = square(f32(screen.instance >> 3u) / 1000.0);
  let basis = basisAround(normalize(cubeDirection(screen.instance & 7u, screen.uv)));
  let count = 1u + u32(sqrt(alpha) * 300.0);
  let texelAngle = 4.0 * PI / (6.0 * square(f32(textureDimensions(source).x)));
  var sum = vec4f(0.0);
  for (var i = 0u; i < count; i++) {
    // More samples go to the lobe's tail, and weigh less. Few would each show a sun as a blotch.
    let random = hammersley(i, count);
    let weight = 3.0 * square(random.x);
    let h = sampleGgx(vec2f(1.0 - weight * random.x / 3.0, random.y), alpha);
    let l = reflect(vec3f(0.0, 0.0, -1.0), h);
    let sampleAngle = 4.0 * weight / (f32(count) * distributionGgx(h.z, max(alpha, 1e-3)));
    let level = max(0.5 * log2(sampleAngle / texelAngle) + 0.25, 0.0);
    sum += vec4f(textureSampleLevel(source, linearSampler, basis * l, level).rgb, 1.0) * saturate(l.z) * weight;
  }
  return sum / sum.a;
}

// Wide lobes: every texel of a small level, which leaves no blotches around a sun.
@fragment
fn filterExhaustive(screen: Screen) -> @location(0) vec4f {
  let alpha = square(f32(screen.instance >> 3u) / 1000.0);
  let normal = normalize(cubeDirection(screen.instance & 7u, screen.uv));
  let level = log2(f32(textureDimensions(source).x) / 16.0);
  var sum = vec4f(0.0);
  for (var i = 0u; i < 6u * 256u; i++) {
    let onFace = cubeDirection(i >> 8u, (vec2f(f32(i & 15u), f32((i >> 4u) & 15u)) + 0.5) / 16.0);
    let nearness = inverseSqrt(dot(onFace, onFace));
    let NoL = saturate(dot(normal, onFace) * nearness);
    let weight = distributionGgx(sqrt(0.5 + 0.5 * NoL), alpha) * NoL * nearness * nearness * nearness;
    sum += vec4f(textureSampleLevel(source, linearSampler, onFace, level).rgb, 1.0) * weight;
  }
  return sum / sum.a;
}
