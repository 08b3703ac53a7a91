#include "fragment.wgsl"

@group(3) @binding(0) var layerBehind: texture_2d<f32>;

// With a depth test that keeps the farthest, this finds the next layer towards the viewer.
@fragment
fn peel(in: Varyings) {
  let vertex = beginFragment(in);
  let alpha = baseColorAt(vertex).a;
  discardIfAbsent(vertex, alpha);
  let behind = textureLoad(layerBehind, vec2i(in.pixel.xy), 0).r;
  // The margin allows for a stored depth that differs from this one in its last bits.
  if (in.pixel.z <= behind * 1.000001 || (ALPHA_BLEND && alpha <= 0.0)) {
    discard;
  }
}
