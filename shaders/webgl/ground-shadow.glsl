uniform sampler2D shadow;
uniform float opacity;
uniform float gain;

varying vec2 vUv;

void main() {
  vec2 rim = min(vUv, 1.0 - vUv);
  float alpha = min(texture(shadow, vUv).r * gain, 1.0) * opacity * smoothstep(0.0, 0.04, min(rim.x, rim.y));
  // The page is dimmed by alpha. What is drawn under the shadow is dimmed as in linear light, even
  // where encoded values are blended.
  gl_FragColor = vec4(linearToOutputTexel(vec4(1.0 - alpha)).rgb - (1.0 - alpha), alpha);
}
