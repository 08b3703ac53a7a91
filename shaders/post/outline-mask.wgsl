#include "../raster/fragment.wgsl"

@fragment
fn markOutlined(in: Varyings) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  discardIfAbsent(vertex, baseColorAt(vertex).a);
  if ((in.flags & OUTLINED) == 0u) {
    discard;
  }
  return vec4f(1.0);
}
