#include "../raster/fragment.wgsl"

// Seen from under the ground: the nearer a surface, the darker its shadow.
@fragment
fn castOnGround(in: Varyings) -> @location(0) vec4f {
  let vertex = beginFragment(in);
  let alpha = baseColorAt(vertex).a;
  discardIfAbsent(vertex, alpha);
  let opacity = select(1.0, alpha, ALPHA_BLEND) * f32((in.flags & UNFRAMED) == 0u);
  return vec4f(in.pixel.z * opacity);
}
