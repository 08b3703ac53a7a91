#include "../common/fullscreen.wgsl"
#include "../common/view.wgsl"

@group(1) @binding(0) var layers: texture_2d<f32>;

// Shows on a light page and on a dark one.
const GHOST_COLOR = vec3f(0.2, 0.24, 0.3);
// However many ghosts lie in front of a part, it shows through.
const MOST_OPACITY = 0.3;

@fragment
fn drawGhosts(screen: Screen) -> Shaded {
  let alpha = MOST_OPACITY * (1.0 - exp(-textureLoad(layers, vec2i(screen.pixel.xy), 0).r));
  return Shaded(vec4f(GHOST_COLOR, 1.0) * alpha, vec4f(1.0, 1.0, 0.0, 1.0) * alpha);
}
