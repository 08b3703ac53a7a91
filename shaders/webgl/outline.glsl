// As post/outline.wgsl.
uniform sampler2D marked;
// The line's width, as a share of the view's width and height.
uniform vec2 width;
uniform vec3 color;

varying vec2 vUv;

float markedWithin(vec2 reach) {
  float found = 0.0;
  for (int i = 0; i < 16; i++) {
    float angle = float(i) * 0.3927;
    found = max(found, texture(marked, vUv + vec2(cos(angle), sin(angle)) * reach * (i % 2 == 1 ? 0.55 : 1.0)).r);
  }
  return found;
}

void main() {
  float outside = 1.0 - texture(marked, vUv).r;
  float bright = markedWithin(width) * outside;
  float alpha = max(bright, markedWithin(width * 1.5) * outside * 0.85);
  gl_FragColor = vec4(color * bright / max(alpha, 1e-4), alpha);
  #include <colorspace_fragment>
  gl_FragColor.rgb *= alpha;
}
