// The size of a pixel in clip units, down the picture.
uniform float pixelHeight;

#ifdef HAS_DETAIL
attribute vec3 detail;
varying float vRoughness;
#endif

// A mesh without normals reads zeros, which three would normalise.
vec3 usableNormal(vec3 given) {
  return dot(given, given) > 0.0 ? given : vec3(0.0, 0.0, 1.0);
}

// A mirrored object's bitangents point the other way.
float handedness() {
  return sign(determinant(mat3(modelViewMatrix) / length(modelViewMatrix[0])));
}

void finishVertex(vec4 inView) {
  #ifdef HAS_DETAIL
  vRoughness = detail.x;
  #endif
  #ifdef NO_FACES
  // Edges must show on the faces that they lie on, so they are drawn two pixels' widths nearer.
  vec3 toViewer = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inView.xyz);
  float pixel = pixelHeight * gl_Position.w / projectionMatrix[1][1];
  gl_Position = projectionMatrix * vec4(inView.xyz + toViewer * 2.0 * pixel, 1.0);
  gl_PointSize = 1.0;
  #endif
}
