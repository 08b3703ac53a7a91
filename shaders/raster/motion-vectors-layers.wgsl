#include "layer-packing.wgsl"
#include "motion-vectors.wgsl"

struct LayersAndMotion {
  @location(0) base: vec4u,
  @location(1) layers: vec4u,
  @location(2) motion: u32,
}

@fragment
fn writeLayersAndMotion(in: Varyings, @builtin(front_facing) front: bool) -> LayersAndMotion {
  let surface = visibleSurface(in, front);
  return LayersAndMotion(packBase(surface), packLayers(surface), motionOf(in));
}
