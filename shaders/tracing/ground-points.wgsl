#include "point-material.wgsl"
#include "../lighting/shading-points.wgsl"

struct Ground {
  // The corner with the least x and z.
  corner: vec3f,
  spacing: f32,
}

@group(0) @binding(0) var<uniform> ground: Ground;
@group(0) @binding(1) var points: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(2) var pointMaterials: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(8, 8)
fn placeGroundPoints(@builtin(global_invocation_id) id: vec3u) {
  // The shadow fades out within a circle.
  if (length((vec2f(id.xy) + 0.5) / vec2f(textureDimensions(points)) - 0.5) > 0.5) {
    return;
  }
  let up = vec3f(0.0, 1.0, 0.0);
  let offset = (vec2f(id.xy) + 0.5) * ground.spacing;
  let position = ground.corner + vec3f(offset.x, 0.0, offset.y);
  textureStore(points, id.xy, packPoint(position, up, 1.0));
  textureStore(pointMaterials, id.xy, packPointMaterial(PointMaterial(up, 0.0, 0.0, false, up, 1.0, ground.spacing, ground.spacing * 0.05)));
}
