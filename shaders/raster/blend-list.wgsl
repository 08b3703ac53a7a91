#include "blend-entry.wgsl"

@group(3) @binding(0) var depthBehind: texture_2d<f32>;
@group(3) @binding(1) var nearestGlass: texture_2d<f32>;

// A depth test would come too late for a shader that writes to a buffer.
fn isTaken(pixel: vec4f) -> bool {
  if (pixel.z * lists.slack < textureLoad(depthBehind, vec2i(pixel.xy), 0).r) {
    return false;
  }
  if (lists.side == 0.0) {
    return true;
  }
  let glass = textureLoad(nearestGlass, vec2i(pixel.xy), 0).r;
  return (pixel.z >= select(lists.glassPlane, glass, glass > 0.0)) == (lists.side > 0.0);
}

// Each place keeps the greater entry and hands on the lesser, so the list ends up the same in
// whatever order fragments come (Liu et al., "FreePipe", 2010).
@fragment
fn listFragment(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = saturate(baseColorAt(vertex).a);
  discardIfAbsent(vertex, alpha);
  if (alpha <= 0.0 || !isTaken(in.pixel)) {
    return;
  }
  let cell = cellOf(in.pixel.xy);
  var entry = (u32(keyOf(in.pixel.z)) << KEY_SHIFT) | rankOf(in.precedence, alpha);
  for (var i = 0u; i < lists.length && entry != 0u; i++) {
    entry = min(entry, atomicMax(&words[wordOf(cell, ENTRIES + i)], entry));
  }
  if (entry != 0u) {
    atomicAdd(&words[wordOf(cell, TAIL)], tailTermOf(alphaOf(entry)));
    atomicMax(&words[wordOf(cell, TAIL_END)], ~(entry >> KEY_SHIFT));
  }
}
