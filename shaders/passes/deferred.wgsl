#include "../common/fullscreen.wgsl"
#include "../shading/gbuffer-reading.wgsl"
#include "../shading/shade.wgsl"

@fragment
fn shadeDeferred(screen: Screen) -> Shaded {
  let pixel = vec2i(screen.pixel.xy);
  var surface = baseSurfaceAt(pixel);
  if (LAYERS) {
    surface = unpackLayers(surface, textureLoad(gbufferLayers, pixel, 0));
  }
  let color = shade(surface, lobesOf(surface), screen.pixel.xy);
  return Shaded(vec4f(color, 1.0), vec4f(f32(surface.unlit), f32(surface.moving), 0.0, 1.0));
}
