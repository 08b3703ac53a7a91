// One face of a cube: the studio, a panorama, or another cube blurred. See lighting/ibl/.
#include <common>

uniform int job;
uniform int face;
uniform sampler2D panorama;
uniform samplerCube source;
uniform float roughness;
uniform float roughestLevel;

varying vec2 vUv;

vec3 cubeDirection(int face, vec2 uv) {
  vec2 p = uv * 2.0 - 1.0;
  float side = 1.0 - 2.0 * float(face & 1);
  return face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}

float softBox(vec3 direction, vec3 towards, float size) {
  vec3 axis = normalize(towards);
  vec3 across = normalize(cross(axis, vec3(0.0, 1.0, 0.0)));
  vec2 onPlane = abs(vec2(dot(direction, across), dot(direction, cross(axis, across)))) / max(dot(direction, axis), 1e-3);
  vec2 inside = 1.0 - smoothstep(size - 0.06, size + 0.06, onPlane);
  return inside.x * inside.y;
}

float studio(vec3 d) {
  float room = mix(0.3 + 0.2 * d.y * d.y, mix(0.13, 0.3, smoothstep(0.5, 1.0, d.y)), smoothstep(-0.35, -0.2, d.y));
  return room + 16.0 * softBox(d, vec3(0.0, 0.4, 1.0), 0.16) +
    23.0 * softBox(d, vec3(1.0, 0.6, 0.0), 0.14) +
    45.0 * softBox(d, vec3(-1.0, 0.45, 0.55), 0.09) +
    35.0 * softBox(d, vec3(-1.0, 0.75, -0.3), 0.09) +
    50.0 * softBox(d, vec3(0.5, 0.3, -1.0), 0.09) +
    25.0 * softBox(d, vec3(-0.5, 0.9, -1.0), 0.09);
}

// Enough taps that a sun one texel wide keeps its energy.
vec4 fromPanorama(float texel) {
  int taps = textureSize(panorama, 0).x / 1024 + 1;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < taps * taps; i++) {
    vec2 offset = (vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5;
    vec2 uv = equirectUv(normalize(cubeDirection(face, vUv + offset * texel)));
    sum += vec4(textureLod(panorama, vec2(uv.x, 1.0 - uv.y), 0.0).rgb, 1.0);
  }
  return sum;
}

float distributionGgx(float NoH, float alpha) {
  return pow2(alpha / (1.0 - NoH * NoH + pow2(NoH * alpha))) / PI;
}

vec4 filterSampled(vec3 normal, float alpha) {
  vec3 tangent = normalize(cross(normal, abs(normal.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
  mat3 basis = mat3(tangent, cross(normal, tangent), normal);
  float count = 1.0 + floor(sqrt(alpha) * 300.0);
  float texelAngle = 4.0 * PI / (6.0 * pow2(float(textureSize(source, 0).x)));
  vec4 sum = vec4(0.0);
  for (float i = 0.0; i < count; i++) {
    float weight = 3.0 * pow2((i + 0.5) / count);
    float share = 1.0 - pow3((i + 0.5) / count);
    float cosine2 = (1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share);
    // The golden angle spreads them evenly.
    vec3 h = vec3(sqrt(saturate(1.0 - cosine2)) * vec2(cos(i * 2.39996), sin(i * 2.39996)), sqrt(cosine2));
    vec3 l = reflect(vec3(0.0, 0.0, -1.0), h);
    float sampleAngle = 4.0 * weight / (count * distributionGgx(h.z, max(alpha, 1e-3)));
    float level = clamp(0.5 * log2(sampleAngle / texelAngle) + 0.25, 0.0, roughestLevel + 2.0);
    sum += vec4(textureLod(source, basis * l, level).rgb, 1.0) * saturate(l.z) * weight;
  }
  return sum;
}

vec4 filterExhaustive(vec3 normal, float alpha) {
  vec4 sum = vec4(0.0);
  // A bound that the compiler cannot see keeps it from unrolling this.
  for (int i = 0; i < 6 * 256 * min(job, 1); i++) {
    vec3 onFace = cubeDirection(i >> 8, (vec2(i & 15, (i >> 4) & 15) + 0.5) / 16.0);
    float nearness = inversesqrt(dot(onFace, onFace));
    float NoL = saturate(dot(normal, onFace) * nearness);
    float weight = distributionGgx(sqrt(0.5 + 0.5 * NoL), alpha) * NoL * pow3(nearness);
    sum += vec4(textureLod(source, onFace, roughestLevel - 1.0).rgb, 1.0) * weight;
  }
  return sum;
}

// `job` is one of JOBS in src/render/webgl/environment.ts.
void main() {
  vec3 direction = normalize(cubeDirection(face, vUv));
  float texel = dFdx(vUv.x);
  vec4 sum;
  if (job == 0) sum = vec4(vec3(studio(direction)), 1.0);
  else if (job == 1) sum = fromPanorama(texel);
  else if (job == 2) sum = filterSampled(direction, pow2(roughness));
  else sum = filterExhaustive(direction, pow2(roughness));
  gl_FragColor = sum / sum.a;
}
