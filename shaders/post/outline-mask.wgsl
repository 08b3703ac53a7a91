#include "../raster/fragment.wgsl"

@fragment
fn markOutlined(in: Varyings) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  discardIfAbsent(vertex, baseColorAt(vertex).a);
  return vec4f(1.0);
}
