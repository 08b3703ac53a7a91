#include "../common/view.wgsl"
#include "hit.wgsl"

// The camera looks through the backs of single-sided faces: the near walls of a room, or the shell
// that draws a cartoon's outline. Light passes them too, or all that they enclose would be black.
// The far side of a solid is turned away just the same, but the near side stands in its sightline.

// A face this near to edge-on, as a sine, still counts as seen.
const EDGE_ON = 0.02;

fn mayBeLookedThrough(face: Face, point: vec3f) -> bool {
  return dot(face.front, toViewer(point)) < -EDGE_ON && (face.flags & DOUBLE_SIDED_FLAG) == 0u;
}

// To the camera from `origin`, which is just before the face, so that a twin on its back is met.
fn sightlineFrom(origin: vec3f) -> Ray {
  let end = select(distance(view.eye, origin), FAR, view.orthographic > 0.0);
  return Ray(origin, toViewer(origin), vec2f(0.0, end), BACKS);
}
