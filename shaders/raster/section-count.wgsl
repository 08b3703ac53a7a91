#include "fragment.wgsl"

// Beyond the cut, a ray leaves one more surface than it enters for each solid that it started in.
// Summing colours the same way leaves the colour of those solids.
@fragment
fn countCrossings(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  if (isCutAway(vertex.position) || (in.flags & UNFRAMED) != 0u) {
    discard;
  }
  // Few bits, so that half floats add them up exactly.
  let color = round(sqrt(baseColorFactor().rgb) * 64.0) / 64.0;
  return vec4f(color, 1.0) * select(1.0, -1.0, front);
}
