struct Grid {
  // The side of a point's block, in pixels.
  stride: i32,
  // Whether the points have accumulators of traced light.
  traced: u32,
  // How far away a surface still occludes in screen space, in metres.
  reach: f32,
}

@group(2) @binding(0) var<uniform> grid: Grid;
