uniform sampler2D shadow;
uniform float opacity;
uniform float gain;

varying vec2 vUv;

void main() {
  vec2 rim = min(vUv, 1.0 - vUv);
  float alpha = min(texture(shadow, vUv).r * gain, 1.0) * opacity * smoothstep(0.0, 0.04, min(rim.x, rim.y));
  gl_FragColor = vec4(0.0, 0.0, 0.0, alpha);
  #ifdef TONE_MAPPING
  // The canvas blends encoded values. The page is dimmed by alpha either way, but what is drawn
  // under the shadow is dimmed by this.
  gl_FragColor.rgb = vec3(pow(1.0 - alpha, 1.0 / 2.2) - (1.0 - alpha));
  #endif
}
