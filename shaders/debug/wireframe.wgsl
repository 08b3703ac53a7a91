#include "../raster/fragment.wgsl"
#include "paint.wgsl"

// This blue stands out on both light and dark surfaces. Most edges are drawn twice.
@fragment
fn showWireframe(in: Varyings) -> Shaded {
  let vertex = beginFragment(in);
  discardIfAbsent(vertex, baseColorAt(vertex).a);
  return paint(vec3f(0.0, 0.17, 0.75), 0.45, (in.flags & MOVING) != 0u);
}
