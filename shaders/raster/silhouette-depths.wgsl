#include "fragment.wgsl"

// An instance's flag, as in src/render/gpu-scene/instance-table.ts.
const PLAIN = 32u;

@fragment
fn keepPlain(in: Varyings) {
  let vertex = beginFragment(in);
  discardIfAbsent(vertex, baseColorAt(vertex).a);
  if ((in.flags & GHOSTED) != 0u) {
    discard;
  }
}

// However faint the part is, it ends where its image is all but clear.
@fragment
fn keepSeeThrough(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = baseColorAt(vertex).a;
  discardIfAbsent(vertex, alpha);
  if ((in.flags & PLAIN) != 0u || (ALPHA_BLEND && alpha <= 0.03 * baseColorFactor().a)) {
    discard;
  }
}
