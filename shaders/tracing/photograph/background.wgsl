#include "../../lighting/ground-alpha.wgsl"
#include "../../lighting/skybox-light.wgsl"

@group(2) @binding(4) var<uniform> skybox: Skybox;
@group(2) @binding(5) var skyCube: texture_cube<f32>;
@group(2) @binding(6) var skyPanorama: texture_2d<f32>;
@group(2) @binding(7) var wrappingSampler: sampler;
@group(2) @binding(8) var<uniform> ground: Ground;
@group(2) @binding(9) var groundShadow: texture_2d<f32>;

// What lies behind the content, premultiplied, for a ray that began at `clip` in the picture.
fn backgroundOf(ray: Ray, clip: vec2f, fromCamera: bool) -> vec4f {
  var alpha = 0.0;
  // A ray may leave a glass that stands on the ground from just under it.
  let height = ray.origin.y - ground.corner.y + 1e-4 * ground.size.x;
  if (ground.opacity > 0.0 && ray.direction.y < 0.0 && height > 0.0) {
    let point = ray.origin.xz - ray.direction.xz * height / ray.direction.y;
    alpha = groundAlphaAt((point - ground.corner.xz) / ground.size, clip);
  }
  if (!SKYBOX) {
    return vec4f(0.0, 0.0, 0.0, alpha);
  }
  let parallel = fromCamera && view.orthographic > 0.0;
  let light = skyboxLight(select(ray.origin, view.eye, parallel), select(ray.direction, skyboxDirectionAt(clip), parallel));
  return vec4f(light * (1.0 - alpha), 1.0);
}
