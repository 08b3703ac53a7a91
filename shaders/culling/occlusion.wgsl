#include "lists.wgsl"

// Two-phase occlusion culling. The early phase takes what the last frame's depth does not hide. The
// late one takes those of the rest that the depth drawn since does not hide, so nothing comes late.

@group(3) @binding(1) var lastPyramid: texture_2d<u32>;
@group(3) @binding(2) var pyramid: texture_2d<u32>;

// A rectangle is tested against at most this many texels a side.
const FOOTPRINT = 4;
// In pixels: more than any jitter.
const MARGIN = 1.0;

// In pixels from the centre of the top left one; the depth; and 0 for a point that is behind the eye.
fn onScreen(clip: vec4f, size: vec2f) -> vec4f {
  let point = clip.xyz / clip.w;
  return vec4f((point.xy * vec2f(0.5, -0.5) + 0.5) * size - 0.5, point.z, f32(clip.w > 0.0));
}

// `low` and `high` bound some points that `onScreen` gave.
fn isOccluded(low: vec4f, high: vec4f, margin: f32, depths: texture_2d<u32>, size: vec2f) -> bool {
  // A texel of level 0 is two pixels wide.
  let first = vec2i(clamp(ceil(low.xy - margin), vec2f(), size - 1.0)) / 2;
  let last = vec2i(clamp(floor(high.xy + margin), vec2f(), size - 1.0)) / 2;
  let span = max(last.x - first.x, last.y - first.y);
  let level = u32(firstLeadingBit(max(span - 1, 0) / (FOOTPRINT - 1)) + 1);
  if (low.w == 0.0 || level >= textureNumLevels(depths)) {
    return false;
  }
  // A little nearer, or a flat face could hide itself.
  let nearest = max(high.z * 1.00001, 0.0);
  for (var y = first.y >> level; y <= last.y >> level; y++) {
    for (var x = first.x >> level; x <= last.x >> level; x++) {
      if (bitcast<f32>(textureLoad(depths, vec2i(x, y), level).r) <= nearest) {
        return false;
      }
    }
  }
  return true;
}
