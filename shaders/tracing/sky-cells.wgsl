#include "octahedron.wgsl"

@group(0) @binding(0) var radiance: texture_cube<f32>;
@group(0) @binding(1) var linearSampler: sampler;
// rgb: a cell's mean radiance. a: its solid angle.
@group(0) @binding(2) var<storage, read_write> cells: array<vec4f>;

@compute @workgroup_size(8, 8)
fn averageSkyCells(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let side = groups.x * 8u;
  // About one tap for each texel, so that a sun keeps its energy.
  let taps = max(textureDimensions(radiance).x * 2u / side, 2u);
  var sum = vec4f(0.0);
  for (var i = 0u; i < taps * taps; i++) {
    let within = (vec2f(f32(i % taps), f32(i / taps)) + 0.5) / f32(taps);
    let direction = directionOfSquare((vec2f(id.xy) + within) / f32(side));
    sum += vec4f(textureSampleLevel(radiance, linearSampler, direction, 0.0).rgb, 1.0) * stretchAt(direction);
  }
  cells[id.y * side + id.x] = vec4f(sum.rgb / sum.a, sum.a / square(f32(taps * side)));
}
