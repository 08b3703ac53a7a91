#include "../../common/fullscreen.wgsl"
#include "../../common/view.wgsl"
#include "print.wgsl"

@group(1) @binding(0) var prints: texture_2d<u32>;
@group(1) @binding(1) var guides: texture_2d<u32>;

// Puts the photograph in the rasterised picture's place. An interleaved frame's jitter picks its pixel.
@fragment
fn showPhotograph(screen: Screen) -> Shaded {
  let uv = screen.pixel.xy / view.size - view.jitter * vec2f(0.5, -0.5);
  let pixel = vec2i(uv * vec2f(textureDimensions(prints)));
  let print = printAt(prints, pixel);
  // Glass that reflects a light hides the page by as much.
  let alpha = max(print.color.a, min(maxOf(print.color.rgb), print.coverage));
  let unlit = unpackHalves(textureLoad(guides, pixel, 0).zw).w;
  return Shaded(vec4f(print.color.rgb, alpha), vec4f(unlit, 0.0, 0.0, alpha));
}
