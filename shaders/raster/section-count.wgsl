#include "cap-surface.wgsl"
#include "fragment.wgsl"

// What lies behind the section still counts, though another plane cuts it away.
fn isBeforeCut(position: vec3f) -> bool {
  for (var i = 0u; i < u32(view.planeCount); i++) {
    let plane = view.planes[i];
    if (dot(plane.xyz, position) > plane.w && facesViewer(plane, position)) {
      return true;
    }
  }
  return false;
}

@fragment
fn countCrossings(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  if (isBeforeCut(vertex.position) || (in.flags & UNFRAMED) != 0u) {
    discard;
  }
  return crossingOf(baseColorFactor().rgb, front);
}
