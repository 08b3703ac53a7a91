#include "../../common/fullscreen.wgsl"
#include "../brdf.wgsl"

const SAMPLES = 512u;

// How much the GGX and sheen lobes reflect in all, by view cosine and roughness.
@fragment
fn integrateAlbedo(screen: Screen) -> @location(0) vec4f {
  let at = floor(screen.pixel.xy) / 31.0;
  let NoV = max(at.x, 0.005);
  let v = vec3f(sqrt(1.0 - NoV * NoV), 0.0, NoV);
  let alpha = at.y * at.y;
  var sum = vec3f(0.0);
  for (var i = 0u; i < SAMPLES; i++) {
    let random = hammersley(i, SAMPLES);
    let h = sampleGgx(random, alpha);
    let NoL = saturate(reflect(-v, h).z);
    let weight = 4.0 * visibilityGgx(NoL, NoV, alpha) * NoL * saturate(dot(v, h)) / h.z;
    let fresnel = fresnelSchlick(vec3f(0.0), 1.0, dot(v, h)).x;

    // Sheen is broad and lies near the horizon, so it takes even samples of the hemisphere.
    let angle = 2.0 * PI * random.y;
    let l = vec3f(sqrt(1.0 - random.x * random.x) * vec2f(cos(angle), sin(angle)), random.x);
    let sheen = distributionCharlie(normalize(l + v).z, sheenAlpha(at.y)) * visibilityCharlie(l.z, NoV, sheenAlpha(at.y));
    sum += vec3f(weight * (1.0 - fresnel), weight * fresnel, sheen * l.z * 2.0 * PI);
  }
  return vec4f(saturate(sum / f32(SAMPLES)), 1.0);
}
