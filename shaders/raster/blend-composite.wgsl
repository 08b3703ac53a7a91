#include "../common/fullscreen.wgsl"
#include "../common/view.wgsl"
#include "fragment-lists.wgsl"

// Every word is left at 0, so that the buffer never needs clearing.
fn take(cell: u32, word: u32) -> u32 {
  return atomicExchange(&words[wordOf(cell, word)], 0u);
}

@fragment
fn compositeFragments(screen: Screen) -> Shaded {
  let cell = cellOf(screen.pixel.xy);
  if (atomicLoad(&words[wordOf(cell, ENTRIES)]) == 0u) {
    discard;
    return Shaded();
  }
  let light = vec3f(vec3u(take(cell, LIGHT), take(cell, LIGHT + 1u), take(cell, LIGHT + 2u))) / LIGHT_ONE;
  let packed = take(cell, SHARES);
  for (var word = TAIL; word < ENTRIES + lists.length; word++) {
    atomicStore(&words[wordOf(cell, word)], 0u);
  }
  let shares = vec2f(vec2u(extractBits(packed, 0u, SHARE_BITS), extractBits(packed, SHARE_BITS, SHARE_BITS))) / SHARE_ONE;
  // Where two surfaces cross, both may take themselves for the nearer.
  let scale = 1.0 / max(shares.x, 1.0);
  return Shaded(vec4f(light, shares.x) * scale, vec4f(shares.y, f32(packed >= MOVED), 0.0, shares.x) * scale);
}
