#include "gbuffer.wgsl"
#include "layer-packing.wgsl"

struct GBuffer {
  @location(0) base: vec4u,
  @location(1) layers: vec4u,
}

@fragment
fn writeLayers(in: Varyings, @builtin(front_facing) front: bool) -> GBuffer {
  let surface = visibleSurface(in, front);
  return GBuffer(packBase(surface), packLayers(surface));
}
