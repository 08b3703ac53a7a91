#include "fragment.wgsl"

// Whether TAA must leave the pixel alone. Blended surfaces are not jittered, so that is also so
// where one has written depth.
fn isUnjittered(surface: Surface) -> bool {
  return surface.moving || (ALPHA_BLEND && surface.alpha >= SOLID_ALPHA && view.still == 0.0);
}
