#include "fragment.wgsl"

// Each layer adds a little, and more where it is seen edge on, which keeps its shape readable.
@fragment
fn addGhost(in: Varyings) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  let normal = safeNormalize(cross(safeNormalize(dpdx(vertex.position)), safeNormalize(dpdy(vertex.position))));
  discardIfAbsent(vertex, baseColorAt(vertex).a);
  let rim = 1.0 - abs(dot(normal, toViewer(vertex.position)));
  return vec4f(select(0.6, 0.12 + 0.5 * rim * rim, TRIANGLES));
}
