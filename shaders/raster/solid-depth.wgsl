#include "fragment.wgsl"

// Writes the depth of a blended surface where it is solid, so that it hides what lies behind it.
@fragment
fn writeSolidDepth(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = baseColorAt(vertex).a;
  discardIfAbsent(vertex, alpha);
  if (alpha < SOLID_ALPHA) {
    discard;
  }
}
