#include "accumulator.wgsl"

// The traced light of the nearest glass or blended surface, in one binding: their shaders have no more.
struct TransparentPoints {
  // Of the grid, and of a point's block in pixels. All 0 while there is no traced light.
  size: vec2i,
  stride: i32,
  points: array<TransparentPoint>,
}

struct TransparentPoint {
  packed: vec4u,
  diffuse: PackedAccumulator,
  specular: PackedAccumulator,
  fill: f32,
}
