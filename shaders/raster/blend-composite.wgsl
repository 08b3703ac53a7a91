#include "../common/fullscreen.wgsl"
#include "k-buffer-memory.wgsl"

@fragment
fn compositeFragments(screen: Screen) -> Shaded {
  selectPixel(screen.pixel.xy);
  if (loadWord(ENTRIES) == 0u) {
    discard;
    return Shaded();
  }
  return takeSum();
}
