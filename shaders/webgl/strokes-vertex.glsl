// As debug/strokes.wgsl: a line with round ends, whose width on screen may change along it.
// A position, then a width in pixels.
attribute vec4 start;
attribute vec4 end;
// A colour, then its opacity where it is hidden.
attribute vec4 ink;

uniform vec2 size;

flat varying vec4 vEnds;
flat varying vec2 vRadii;
flat varying vec4 vInk;

// Moves `point` along the line until it is in front of a perspective camera.
vec3 inFront(vec3 point, vec3 other) {
  float least = other.z * 0.01;
  return !isOrthographic && other.z < 0.0 && point.z > least ? mix(point, other, (least - point.z) / (other.z - point.z)) : point;
}

// A few pixels' widths nearer, so that a stroke on a surface is not hidden by it.
vec4 project(vec3 inView) {
  vec3 toViewer = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-inView);
  float pixel = 2.0 * (projectionMatrix * vec4(inView, 1.0)).w / (projectionMatrix[1][1] * size.y);
  return projectionMatrix * vec4(inView + toViewer * 4.0 * pixel, 1.0);
}

void main() {
  vec3 a = (viewMatrix * vec4(start.xyz, 1.0)).xyz;
  vec3 b = (viewMatrix * vec4(end.xyz, 1.0)).xyz;
  vec4 from = project(inFront(a, b));
  vec4 to = project(inFront(b, a));
  vEnds = (vec4(from.xy / from.w, to.xy / to.w) * 0.5 + 0.5) * size.xyxy;
  vRadii = vec2(start.w, end.w) / 2.0 * max(size.y / 500.0, 1.0);
  vInk = ink;

  vec2 span = vEnds.zw - vEnds.xy;
  vec2 forward = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
  vec2 outward = forward * position.x + vec2(-forward.y, forward.x) * position.y;
  vec2 pixel = (position.x > 0.0 ? vEnds.zw : vEnds.xy) + outward * (max(vRadii.x, vRadii.y) + 1.5);
  vec4 clip = position.x > 0.0 ? to : from;
  // The near and far planes are fitted to the content, so they are not allowed to clip a stroke.
  gl_Position = vec4(pixel / size * 2.0 - 1.0, clamp(clip.z / clip.w, -1.0, 0.9999), 1.0) * clip.w;
}
