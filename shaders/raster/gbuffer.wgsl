#include "fragment.wgsl"
#include "gbuffer-packing.wgsl"

fn visibleSurface(in: Varyings, front: bool) -> Surface {
  let vertex = beginFragment(in);
  let surface = readSurface(vertex, in.flags, front);
  discardIfAbsent(vertex, surface.alpha);
  return surface;
}

@fragment
fn writeBase(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
  return packBase(visibleSurface(in, front));
}
