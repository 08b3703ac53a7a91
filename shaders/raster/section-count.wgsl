#include "../common/section.wgsl"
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

// Beyond the cut, a ray leaves one more surface than it enters for each solid that it started in.
// Summing colours the same way leaves the colour of those solids.
@fragment
fn countCrossings(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  if (isBeforeCut(vertex.position) || (in.flags & UNFRAMED) != 0u) {
    discard;
  }
  // Few bits, so that half floats add them up exactly.
  let color = round(sqrt(baseColorFactor().rgb) * 64.0) / 64.0;
  return vec4f(color, 1.0) * select(1.0, -1.0, front);
}
