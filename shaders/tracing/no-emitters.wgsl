#include "light-samples.wgsl"

// Stands in for emitters.wgsl where glowing surfaces are only found by chance.

fn emitterSample(position: vec3f, even: vec2f) -> LightSample {
  return LightSample();
}

fn emitterDensity(found: Intersection, area: f32, cosine: f32) -> f32 {
  return 0.0;
}
