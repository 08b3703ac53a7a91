// One direction of a Gaussian, as lighting/ground-blur.wgsl.
uniform sampler2D source;
uniform vec2 stride;

varying vec2 vUv;

void main() {
  vec2 sum = vec2(0.0);
  for (float i = -8.0; i <= 8.0; i++) sum += vec2(texture(source, vUv + stride * i).r, 1.0) * exp(-i * i / 20.0);
  gl_FragColor = vec4(sum.x / sum.y);
}
