// The size of a pixel in clip units, down the picture.
uniform float pixelHeight;

#ifdef HAS_DETAIL
attribute vec3 detail;
varying float vRoughness;
#endif

// A mesh without normals reads zeros, which three would normalise.
vec3 usableNormal(vec3 given) {
  return dot(given, given) > 0.0 ? normalize(given) : vec3(0.0, 0.0, 1.0);
}

// Of about unit size, so that products of its columns stay within a float's range.
mat3 unscaled(mat4 m) {
  return mat3(m) / (length(m[0].xyz) + length(m[1].xyz) + length(m[2].xyz));
}

// -1 for a matrix that mirrors.
float handednessOf(mat4 m) {
  return determinant(unscaled(m)) < 0.0 ? -1.0 : 1.0;
}

// By the cofactors, since a flattened node's matrix has no inverse.
vec3 normalUnder(mat4 matrix, vec3 given) {
  mat3 m = unscaled(matrix);
  return usableNormal(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * given * handednessOf(matrix));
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
