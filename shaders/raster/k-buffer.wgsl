#include "../common/math.wgsl"
#include "../common/view.wgsl"
#include "fragment-lists.wgsl"

// One pixel's nearest blended fragments, and the sum of all their light. Every fragment goes through
// `addEntry`, and after that every one through `visibilityOf` and `addLight`. The words are kept by
// k-buffer-memory.wgsl or pool-shade.wgsl.

// A pixel's words. These four are sums: three of light, and one of shares.
const LIGHT = 0u;
const SHARES = 3u;
// Of the fragments that the list had no room for: their summed opacity, and the farthest key, inverted.
const TAIL = 4u;
const TAIL_END = 5u;
// The list, nearest first.
const ENTRIES = 6u;

// Sums are fixed-point, since only integers can be added atomically.
const LIGHT_ONE = 32768.0;
const SHARE_ONE = 8192.0;
// `SHARES` has the coverage in its low bits, then the part of it that is unlit, then a flag.
const SHARE_BITS = 15u;
const MOVED = 1u << 31u;
// `TAIL` sums alphas in its low half, and above that, by how much optical depths exceed them.
const TAIL_ONE = vec2f(255.0, 128.0);

// Where two surfaces cross, each may take the other for the one on top. This much of the nearer
// is kept, which `takeSum` scales up to fill the hole.
const TRACE = 1.0 / 2048.0;
// Beyond what rounding explains, the fragments have disagreed about their order.
const MOST_ERROR = 0.02;

fn tailTermOf(alpha: f32) -> u32 {
  let opticalDepth = -log(max(1.0 - alpha, 0.002));
  let terms = vec2u(round(vec2f(alpha, max(opticalDepth - alpha, 0.0)) * TAIL_ONE));
  return terms.x + (terms.y << 16u);
}

// The sum of the tail's alphas, and what it covers.
fn opacityOfTail(tail: u32) -> vec2f {
  let sums = vec2f(vec2u(tail & 0xffffu, tail >> 16u)) / TAIL_ONE;
  return vec2f(sums.x, 1.0 - exp(-sums.x - sums.y));
}

// Each place keeps the greater entry and hands on the lesser, so the list ends up the same in
// whatever order fragments come (Liu et al., "FreePipe", 2010).
fn addEntry(added: u32) {
  var entry = added;
  for (var i = 0u; i < listLength() && entry != 0u; i++) {
    entry = min(entry, raiseWord(ENTRIES + i, entry));
  }
  if (entry != 0u) {
    addToWord(TAIL, tailTermOf(alphaOf(entry)));
    raiseWord(TAIL_END, ~(entry >> KEY_SHIFT));
  }
}

// The order within the tail is lost, so its fragments divide what they cover together by their alphas.
fn visibilityInTail(key: u32) -> f32 {
  let tail = opacityOfTail(loadWord(TAIL));
  let share = select(1.0, tail.y / tail.x, tail.x > 0.0);
  return select(0.0, share, key >= ~loadWord(TAIL_END));
}

// How much of a fragment's light reaches the eye. 0 for one that was not listed. Keys that differ by
// no more than `tolerance` are of one plane.
fn visibilityOf(own: u32, tolerance: f32) -> f32 {
  let key = own >> KEY_SHIFT;
  var visibility = 1.0;
  var listed = false;
  // Fragments that nothing tells apart, itself among them, show equally.
  var twins = 0.0;
  var twinsShow = 0.0;
  for (var i = 0u; i < listLength(); i++) {
    let entry = loadWord(ENTRIES + i);
    let ahead = f32(entry >> KEY_SHIFT) - f32(key);
    if (entry == 0u || ahead < -tolerance) {
      visibility *= f32(listed);
      break;
    }
    listed = listed || ahead == 0.0;
    // Its own alpha may have been rounded the other way in the list.
    let above = i32(entry & 0xfffu) - i32(own & 0xfffu);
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
  return visibility * visibilityInTail(key);
}

fn isWorthShading(share: f32) -> bool {
  return share * SHARE_ONE >= 0.5;
}

// `share` is the fragment's alpha times its visibility.
fn addLight(light: vec3f, share: f32, unlit: bool, unjittered: bool) {
  let parts = vec3u(round(light * share * LIGHT_ONE));
  for (var i = 0u; i < 3u; i++) {
    addToWord(LIGHT + i, parts[i]);
  }
  let coverage = u32(round(share * SHARE_ONE));
  addToWord(SHARES, coverage + select(0u, coverage << SHARE_BITS, unlit));
  if (unjittered && share > 0.002) {
    setBits(SHARES, MOVED);
  }
}

// Leaves every word at 0, so that they never need clearing.
fn takeSum() -> Shaded {
  let light = vec3f(vec3u(takeWord(LIGHT), takeWord(LIGHT + 1u), takeWord(LIGHT + 2u))) / LIGHT_ONE;
  let packed = takeWord(SHARES);
  var clear = 1.0 - opacityOfTail(takeWord(TAIL)).y;
  takeWord(TAIL_END);
  for (var i = 0u; i < listLength(); i++) {
    let entry = takeWord(ENTRIES + i);
    if (entry == 0u) {
      break;
    }
    clear *= 1.0 - alphaOf(entry);
  }
  let shares = vec2f(vec2u(extractBits(packed, 0u, SHARE_BITS), extractBits(packed, SHARE_BITS, SHARE_BITS))) / SHARE_ONE;
  let coverage = select(min(shares.x, 1.0), 1.0 - clear, abs(1.0 - clear - shares.x) > MOST_ERROR);
  let scale = coverage / max(shares.x, 1.0 / SHARE_ONE);
  let color = vec4f(min(light * scale, vec3f(BRIGHTEST)), shares.x * scale);
  return Shaded(color, vec4f(shares.y * scale, f32(packed >= MOVED), 0.0, color.a));
}
