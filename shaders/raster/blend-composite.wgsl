#include "../common/fullscreen.wgsl"
#include "../common/math.wgsl"
#include "../common/view.wgsl"
#include "fragment-lists.wgsl"

// Beyond what rounding explains, the fragments have disagreed about their order.
const MOST_ERROR = 0.02;

// Every word is left at 0, so that the buffer never needs clearing.
fn take(cell: u32, word: u32) -> u32 {
  let value = atomicLoad(&words[wordOf(cell, word)]);
  if (value != 0u) {
    atomicStore(&words[wordOf(cell, word)], 0u);
  }
  return value;
}

@fragment
fn compositeFragments(screen: Screen) -> Shaded {
  let cell = cellOf(screen.pixel.xy);
  var entry = take(cell, ENTRIES);
  if (entry == 0u) {
    discard;
    return Shaded();
  }
  let light = vec3f(vec3u(take(cell, LIGHT), take(cell, LIGHT + 1u), take(cell, LIGHT + 2u))) / LIGHT_ONE;
  let packed = take(cell, SHARES);
  var clear = 1.0 - opacityOfTail(take(cell, TAIL)).y;
  atomicStore(&words[wordOf(cell, TAIL_END)], 0u);
  for (var i = 1u; entry != 0u; i++) {
    clear *= 1.0 - alphaOf(entry);
    if (i == lists.length) {
      break;
    }
    entry = take(cell, ENTRIES + i);
  }
  let shares = vec2f(vec2u(extractBits(packed, 0u, SHARE_BITS), extractBits(packed, SHARE_BITS, SHARE_BITS))) / SHARE_ONE;
  let coverage = select(min(shares.x, 1.0), 1.0 - clear, abs(1.0 - clear - shares.x) > MOST_ERROR);
  let scale = coverage / max(shares.x, 1.0 / SHARE_ONE);
  let color = vec4f(min(light * scale, vec3f(BRIGHTEST)), shares.x * scale);
  return Shaded(color, vec4f(shares.y * scale, f32(packed >= MOVED), 0.0, color.a));
}
