#include "../raster/gbuffer.wgsl"

// Fainter than this, a surface leaves the point to the one behind it.
const FAINTEST = 0.05;

@fragment
fn writeTransparent(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
  var surface = visibleSurface(in, front);
  if (ALPHA_BLEND && surface.alpha < FAINTEST) {
    discard;
  }
  // Glass has no diffuse lobe to spend rays on.
  surface.baseColor *= 1.0 - surface.transmission * (1.0 - surface.metallic);
  return packBase(surface);
}
