#include "fragment.wgsl"

@fragment
fn writeGlassDepth(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = baseColorAt(vertex).a;
  discardIfAbsent(vertex, alpha);
  if (ALPHA_BLEND && alpha <= 0.0) {
    discard;
  }
}
