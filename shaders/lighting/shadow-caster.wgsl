#include "../raster/fragment.wgsl"

@fragment
fn castShadow(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = baseColorAt(vertex).a;
  discardIfAbsent(vertex, alpha);
  if (ALPHA_BLEND && alpha < 0.5) {
    discard;
  }
}
