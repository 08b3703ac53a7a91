// Reads a baked field. src/sdf/grid.ts does the same on the CPU.

struct SdfPlacement {
  // From a point to the grid, where the centre of voxel (i, j, k) is at (i, j, k).
  toGrid: mat4x4f,
  voxelSize: f32,
  // In voxels, as the texture's values are.
  offset: f32,
}

// Filtering 32-bit floats is an optional feature, so the eight voxels are blended here.
fn sdfBlend(field: texture_3d<f32>, grid: vec3f) -> f32 {
  let cell = clamp(vec3i(grid), vec3i(), vec3i(textureDimensions(field)) - 2);
  let within = grid - vec3f(cell);
  let alongX = mix(sdfFourVoxels(field, cell), sdfFourVoxels(field, cell + vec3i(1, 0, 0)), within.x);
  let alongY = mix(alongX.xz, alongX.yw, within.y);
  return mix(alongY.x, alongY.y, within.z);
}

fn sdfFourVoxels(field: texture_3d<f32>, cell: vec3i) -> vec4f {
  return vec4f(
    textureLoad(field, cell, 0).r,
    textureLoad(field, cell + vec3i(0, 1, 0), 0).r,
    textureLoad(field, cell + vec3i(0, 0, 1), 0).r,
    textureLoad(field, cell + vec3i(0, 1, 1), 0).r,
  );
}

// Beyond the grid, this is the distance to the surface point that is nearest to the grid's border.
fn sdfDistance(field: texture_3d<f32>, placement: SdfPlacement, point: vec3f) -> f32 {
  let grid = (placement.toGrid * vec4f(point, 1)).xyz;
  let border = clamp(grid, vec3f(), vec3f(textureDimensions(field) - 1));
  let beyond = grid - border;
  let atBorder = sdfBlend(field, border) + placement.offset;
  var voxels = atBorder + length(beyond);
  if (atBorder > 0 && any(beyond != vec3f())) {
    var sum = atBorder * atBorder;
    for (var axis = 0; axis < 3; axis++) {
      var inward = border;
      inward[axis] -= sign(beyond[axis]);
      let further = sdfBlend(field, inward) + placement.offset;
      let depth = clamp((atBorder * atBorder - further * further + 1) / 2, 0, atBorder);
      sum += abs(beyond[axis]) * (abs(beyond[axis]) + 2 * depth);
    }
    voxels = sqrt(sum);
  }
  return (voxels - placement.offset) * placement.voxelSize;
}

// The unit direction in which the distance grows, or zero where there is none.
fn sdfGradient(field: texture_3d<f32>, placement: SdfPlacement, point: vec3f) -> vec3f {
  var slope = vec3f();
  for (var axis = 0; axis < 3; axis++) {
    var nudge = vec3f();
    nudge[axis] = placement.voxelSize / 2;
    let rise = sdfDistance(field, placement, point + nudge) - sdfDistance(field, placement, point - nudge);
    slope[axis] = rise / placement.voxelSize;
  }
  return select(vec3f(), normalize(slope), length(slope) > 1e-6);
}
