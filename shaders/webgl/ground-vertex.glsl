// Towards the viewer, in clip units down the picture.
uniform float lift;

varying vec2 vUv;

void main() {
  vUv = position.xz;
  vec4 inView = modelViewMatrix * vec4(position, 1.0);
  vec3 toViewer = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inView.xyz);
  inView.xyz += toViewer * lift * (projectionMatrix * inView).w / projectionMatrix[1][1];
  gl_Position = projectionMatrix * inView;
}
