// As raster/ghosts.wgsl.
uniform sampler2D layers;

varying vec2 vUv;

void main() {
  gl_FragColor = vec4(0.2, 0.24, 0.3, 0.3 * (1.0 - exp(-texture(layers, vUv).r)));
  #include <colorspace_fragment>
  gl_FragColor.rgb *= gl_FragColor.a;
}
