#include "blend-entry.wgsl"
#include "unjittered.wgsl"
#include "../lighting/shade.wgsl"

// Where two surfaces cross, each may take the other for the one on top. This much of the nearer
// is kept, which the last pass scales up to fill the hole.
const TRACE = 1.0 / 2048.0;

// Keys of faces in one plane differ by rounding: that of depth, and that of corners, which some
// GPUs place only to a sixteenth of a pixel.
fn toleranceOf(key: f32) -> f32 {
  return 1.5 + 8.0 * lists.keyScale + fwidth(key) / 16.0;
}

// The order within the tail is lost, so its fragments divide what they cover together by their alphas.
fn visibilityInTail(cell: u32, key: u32) -> f32 {
  let tail = opacityOfTail(atomicLoad(&words[wordOf(cell, TAIL)]));
  let share = select(1.0, tail.y / tail.x, tail.x > 0.0);
  return select(0.0, share, key >= ~atomicLoad(&words[wordOf(cell, TAIL_END)]));
}

// How much of a fragment's light reaches the eye. 0 for one that `listFragment` did not take.
fn visibilityOf(cell: u32, key: u32, rank: u32, tolerance: f32) -> f32 {
  var visibility = 1.0;
  var listed = false;
  // Fragments that nothing tells apart, itself among them, show equally.
  var twins = 0.0;
  var twinsShow = 0.0;
  for (var i = 0u; i < lists.length; i++) {
    let entry = atomicLoad(&words[wordOf(cell, ENTRIES + i)]);
    let ahead = f32(entry >> KEY_SHIFT) - f32(key);
    if (entry == 0u || ahead < -tolerance) {
      visibility *= f32(listed);
      break;
    }
    listed = listed || ahead == 0.0;
    // Its own alpha may have been rounded the other way in the list.
    let above = i32(entry & 0xfffu) - i32(rank);
    if (ahead > tolerance || above > 1) {
      visibility *= max(1.0 - alphaOf(entry), select(0.0, TRACE, ahead < 0.0));
    } else if (above >= -1) {
      twins += 1.0;
      twinsShow = 1.0 + twinsShow * (1.0 - alphaOf(entry));
    }
  }
  if (listed) {
    return visibility * select(1.0, twinsShow / twins, twins > 0.0);
  }
  if (visibility == 0.0) {
    return 0.0;
  }
  return visibility * visibilityInTail(cell, key);
}

@fragment
fn shadeFragment(in: Varyings, @builtin(front_facing) front: bool) {
  let vertex = beginFragment(in);
  let surface = readSurface(vertex, in.flags, front);
  let key = keyOf(in.pixel.z);
  let tolerance = toleranceOf(key);
  discardIfAbsent(vertex, surface.alpha);
  let alpha = saturate(surface.alpha);
  let cell = cellOf(in.pixel.xy);
  let share = alpha * visibilityOf(cell, u32(key), rankOf(in.precedence, alpha), tolerance);
  let coverage = u32(round(share * SHARE_ONE));
  if (coverage == 0u) {
    return;
  }
  let light = shade(surface, lobesOf(surface, toViewer(surface.position)), in.pixel.xy);
  let parts = vec3u(round(light * share * LIGHT_ONE));
  for (var i = 0u; i < 3u; i++) {
    atomicAdd(&words[wordOf(cell, LIGHT + i)], parts[i]);
  }
  atomicAdd(&words[wordOf(cell, SHARES)], coverage + select(0u, coverage << SHARE_BITS, surface.unlit));
  if (isUnjittered(surface) && share > 0.002) {
    atomicOr(&words[wordOf(cell, SHARES)], MOVED);
  }
}
