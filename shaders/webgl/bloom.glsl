// The steps of post/bloom.wgsl, chosen by a define.
#include <common>

uniform sampler2D source;
uniform float strength;

varying vec2 vUv;

vec3 tap(int index, int count, float radius) {
  float angle = (float(index) + 0.5) * PI2 / float(count);
  return texture(source, vUv + vec2(cos(angle), sin(angle)) * radius / vec2(textureSize(source, 0))).rgb;
}

vec3 ring(int count, float radius) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < count; i++) sum += tap(i, count, radius);
  return sum / float(count);
}

void main() {
  #if defined(EXTRACT)
  vec3 light = texture(source, vUv).rgb * strength;
  float peak = max(max3(light), 1e-4);
  float excess = max(peak - 1.0, pow2(saturate(peak - 0.5)) / 2.0);
  gl_FragColor = vec4(light * min(excess, 30.0) / peak, 0.0);
  #elif defined(SHRINK)
  gl_FragColor = vec4(mix(texture(source, vUv).rgb, ring(4, 1.414), 0.7), 0.0);
  #elif defined(SPREAD)
  gl_FragColor = vec4(ring(8, 0.9), 0.0);
  #else
  // Glow needs alpha to show over an empty page.
  vec3 glow = ring(4, 0.7) * strength;
  float alpha = saturate(max3(glow));
  gl_FragColor = vec4(glow / max(alpha, 1e-4), alpha);
  #ifdef TONE_MAPPING
  gl_FragColor.rgb = toneMapping(gl_FragColor.rgb / toneMappingExposure);
  #endif
  #include <colorspace_fragment>
  gl_FragColor.rgb *= alpha;
  #endif
}
