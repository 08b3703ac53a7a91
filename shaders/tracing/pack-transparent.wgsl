#include "../lighting/point-grid.wgsl"
#include "transparent-points.wgsl"

@group(2) @binding(1) var points: texture_2d<u32>;
@group(2) @binding(2) var<storage> accumulators: array<Accumulators>;
@group(2) @binding(3) var<storage, read_write> transparent: TransparentPoints;

@compute @workgroup_size(8, 8)
fn packTransparent(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(points);
  if (any(id.xy >= size)) {
    return;
  }
  let index = indexOfPoint(points, vec2i(id.xy));
  let found = accumulators[index];
  transparent.points[index] = TransparentPoint(textureLoad(points, id.xy, 0), found.lobes[0], found.lobes[1], found.fill);
  if (index == 0) {
    transparent.size = vec2i(size);
    transparent.stride = grid.stride;
  }
}
