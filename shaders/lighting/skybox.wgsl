#include "../common/fullscreen.wgsl"
#include "skybox-light.wgsl"

@group(1) @binding(0) var<uniform> skybox: Skybox;
@group(1) @binding(1) var skyCube: texture_cube<f32>;
@group(1) @binding(2) var skyPanorama: texture_2d<f32>;
@group(1) @binding(3) var wrappingSampler: sampler;

@fragment
fn drawSkybox(screen: Screen) -> Shaded {
  let clip = clipOfPixel(screen.pixel.xy) - view.jitter * view.still;
  return Shaded(vec4f(skyboxLight(view.eye, skyboxDirectionAt(clip)), 1.0), vec4f(0.0, 0.0, 0.0, 1.0));
}
