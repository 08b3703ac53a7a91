#include "blend-entry.wgsl"
#include "k-buffer-memory.wgsl"

@group(3) @binding(0) var depthBehind: texture_2d<f32>;
@group(3) @binding(1) var nearestGlass: texture_2d<f32>;

fn isOnThisSide(pixel: vec4f) -> bool {
  if (lists.side == 0.0) {
    return true;
  }
  let glass = textureLoad(nearestGlass, vec2i(pixel.xy), 0).r;
  return (pixel.z >= select(lists.glassPlane, glass, glass > 0.0)) == (lists.side > 0.0);
}

@fragment
fn listFragment(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = saturate(baseColorAt(vertex).a);
  discardIfAbsent(vertex, alpha);
  if (alpha > 0.0 && !isHiddenBy(depthBehind, in.pixel) && isOnThisSide(in.pixel)) {
    selectPixel(in.pixel.xy);
    addEntry(listEntryOf(in, alpha));
  }
}
