// The bake's own triangle tests without its BVH: every voxel meets every triangle.
#include "../../shaders/sdf/bake.wgsl"

struct Batch {
  corner: vec3f,
  voxelSize: f32,
  size: vec3u,
  first: u32,
  end: u32,
}

@group(0) @binding(6) var<uniform> batch: Batch;
// For each voxel, the least squared distance and the solid angle so far.
@group(0) @binding(7) var<storage, read_write> sums: array<vec2f>;

@compute @workgroup_size(4, 4, 4)
fn bruteForce(@builtin(global_invocation_id) voxel: vec3u) {
  if (any(voxel >= batch.size)) { return; }
  center = batch.corner + vec3f(voxel) * batch.voxelSize;
  perVoxel = 1 / batch.voxelSize;
  let at = voxel.x + batch.size.x * (voxel.y + batch.size.y * voxel.z);
  var sum = select(sums[at], vec2f(1e30, 0), batch.first == 0);
  for (var triangle = batch.first; triangle < batch.end; triangle++) {
    let corners = triangleAt(triangle);
    sum = vec2f(min(sum.x, squaredToTriangle(corners)), sum.y + solidAngle(corners));
  }
  sums[at] = sum;
}
