#include "../common/math.wgsl"

// Single terms of the BRDFs. `alpha` is roughness squared.

fn fresnelSchlick(f0: vec3f, f90: f32, cosine: f32) -> vec3f {
  let away = saturate(1.0 - cosine);
  return mix(f0, vec3f(f90), square(square(away)) * away);
}

fn distributionGgx(NoH: f32, alpha: f32) -> f32 {
  return square(alpha / (1.0 - NoH * NoH + square(NoH * alpha))) / PI;
}

// Heitz's height-correlated Smith term, divided by 4 NoL NoV.
fn visibilityGgx(NoL: f32, NoV: f32, alpha: f32) -> f32 {
  let a2 = alpha * alpha;
  return 0.5 / (NoL * sqrt(mix(NoV * NoV, 1.0, a2)) + NoV * sqrt(mix(NoL * NoL, 1.0, a2)));
}

// Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF".
fn distributionCharlie(NoH: f32, alpha: f32) -> f32 {
  return (2.0 + 1.0 / alpha) * pow(max(1.0 - NoH * NoH, 1e-6), 0.5 / alpha) / (2.0 * PI);
}

fn charlieFit(x: f32, alpha: f32) -> f32 {
  let t = square(1.0 - alpha);
  let k = mix(vec4f(21.5473, 3.82987, 0.19823, -1.9776), vec4f(25.3245, 3.32435, 0.16801, -1.27393), t);
  return k.x / (1.0 + k.y * pow(max(x, 1e-6), k.z)) + k.w * x + mix(-4.32054, -4.85967, t);
}

fn lambdaCharlie(cosine: f32, alpha: f32) -> f32 {
  let fit = charlieFit(min(cosine, 1.0 - cosine), alpha);
  return exp(select(2.0 * charlieFit(0.5, alpha) - fit, fit, cosine < 0.5));
}

fn visibilityCharlie(NoL: f32, NoV: f32, alpha: f32) -> f32 {
  return 1.0 / ((1.0 + lambdaCharlie(NoV, alpha) + lambdaCharlie(NoL, alpha)) * 4.0 * NoV * NoL);
}

// Below this the sheen lobe is too thin to sample or to see.
fn sheenAlpha(roughness: f32) -> f32 {
  return square(max(roughness, 0.07));
}

// A half vector around +Z, with density D(h) h.z.
fn sampleGgx(random: vec2f, alpha: f32) -> vec3f {
  let cosine2 = (1.0 - random.x) / (1.0 + (alpha * alpha - 1.0) * random.x);
  let angle = 2.0 * PI * random.y;
  return vec3f(sqrt(saturate(1.0 - cosine2)) * vec2f(cos(angle), sin(angle)), sqrt(cosine2));
}
