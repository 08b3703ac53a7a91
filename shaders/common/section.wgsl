#include "view.wgsl"

// The stretch of a line that the section leaves, in lengths of its direction. It may be empty.
struct Uncut {
  entry: f32,
  exit: f32,
  // Of the plane that the line enters by.
  normal: vec3f,
}

fn uncutOf(origin: vec3f, direction: vec3f) -> Uncut {
  var uncut = Uncut(-1e30, 1e30, vec3f(0.0));
  for (var i = 0u; i < u32(view.planeCount); i++) {
    let plane = view.planes[i];
    let approach = dot(plane.xyz, direction);
    let crossing = (plane.w - dot(plane.xyz, origin)) / select(approach, 1e-20, abs(approach) < 1e-20);
    if (approach > -1e-20) {
      uncut.exit = min(uncut.exit, crossing);
    } else if (crossing > uncut.entry) {
      uncut.entry = crossing;
      uncut.normal = plane.xyz;
    }
  }
  return uncut;
}

// Whether the viewer looks through the plane from the side that it cuts away.
fn facesViewer(plane: vec4f, position: vec3f) -> bool {
  return dot(plane.xyz, toViewer(position)) > 0.0;
}
