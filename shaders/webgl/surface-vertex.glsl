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

#ifdef RIBBONS
// Half of it, in clip units across and down the picture.
uniform vec2 lineWidth;
#ifndef USE_TANGENT
attribute vec4 tangent;
#endif

// These two are as in raster/ribbons.wgsl.
vec2 onScreen(vec3 direction) {
  vec4 onward = projectionMatrix * vec4(direction, 0.0);
  return usableNormal(vec3((onward.xy * gl_Position.w - gl_Position.xy * onward.w) / lineWidth, 0.0)).xy;
}

vec2 widening(mat4 toView) {
  vec2 along = onScreen(normalize(unscaled(toView) * tangent.xyz));
  return (vec2(-along.y, along.x) * tangent.w * gl_Position.w + along * max(gl_Position.w, 0.0)) * lineWidth;
}
#endif

void finishVertex(vec4 inView, mat4 toView) {
  #ifdef HAS_DETAIL
  vRoughness = detail.x;
  #endif
  #ifdef NO_FACES
  // Edges must show on the faces that they lie on, so they are drawn two pixels' widths nearer.
  vec3 toViewer = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inView.xyz);
  float pixel = pixelHeight * gl_Position.w / projectionMatrix[1][1];
  #ifdef RIBBONS
  pixel *= 0.5 + lineWidth.y / pixelHeight;
  #endif
  gl_Position = projectionMatrix * vec4(inView.xyz + toViewer * 2.0 * pixel, 1.0);
  #ifdef RIBBONS
  gl_Position.xy += widening(toView);
  #endif
  gl_PointSize = 1.0;
  #endif
}
