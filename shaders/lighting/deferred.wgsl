#include "../common/fullscreen.wgsl"
#include "../raster/gbuffer-base.wgsl"
#include "shade.wgsl"

// `withLayers` is in raster/gbuffer-reading.wgsl, or does nothing.

@group(0) @binding(1) var colorOut: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var maskOut: texture_storage_2d<rgba8unorm, write>;

fn shadePixel(pixel: vec2i) -> Shaded {
  if (depthAt(pixel) == 0.0) {
    return Shaded();
  }
  let surface = withLayers(baseSurfaceAt(pixel), pixel);
  let color = shade(surface, lobesOf(surface, toViewer(surface.position)), vec2f(pixel) + 0.5);
  return Shaded(vec4f(color, 1.0), vec4f(f32(surface.unlit), f32(surface.moving), 0.0, 1.0));
}

@fragment
fn shadeDeferred(screen: Screen) -> Shaded {
  return shadePixel(vec2i(screen.pixel.xy));
}

@compute @workgroup_size(8, 8)
fn shadeTiles(@builtin(global_invocation_id) id: vec3u) {
  if (any(vec2f(id.xy) >= view.size)) {
    return;
  }
  let shaded = shadePixel(vec2i(id.xy));
  textureStore(colorOut, id.xy, shaded.color);
  textureStore(maskOut, id.xy, shaded.mask);
}
