#include "../mesh/material.wgsl"
#include "../shading/gbuffer-packing.wgsl"

struct GBuffer {
  @location(0) base: vec4u,
  @location(1) layers: vec4u,
}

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

@fragment
fn writeLayers(in: Varyings, @builtin(front_facing) front: bool) -> GBuffer {
  let surface = visibleSurface(in, front);
  return GBuffer(packBase(surface), packLayers(surface));
}
