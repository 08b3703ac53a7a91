// From premultiplied linear colour to what a canvas holds.
uniform sampler2D source;

void main() {
  vec4 color = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
  gl_FragColor = vec4(linearToOutputTexel(min(color / max(color.a, 1e-4), 1.0)).rgb, 1.0) * color.a;
}
