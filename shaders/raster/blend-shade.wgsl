#include "blend-entry.wgsl"
#include "k-buffer-memory.wgsl"
#include "unjittered.wgsl"
#include "../lighting/shade.wgsl"

@fragment
fn shadeFragment(in: Varyings, @builtin(front_facing) front: bool) {
  let vertex = beginFragment(in);
  let surface = readSurface(vertex, in.flags, front);
  let tolerance = toleranceAt(in);
  discardIfAbsent(vertex, surface.alpha);
  let alpha = saturate(surface.alpha);
  selectPixel(in.pixel.xy);
  let share = alpha * visibilityOf(listEntryOf(in, alpha), tolerance);
  if (isWorthShading(share)) {
    let light = shade(surface, lobesOf(surface, toViewer(surface.position)), in.pixel.xy);
    addLight(light, share, surface.unlit, isUnjittered(surface));
  }
}
