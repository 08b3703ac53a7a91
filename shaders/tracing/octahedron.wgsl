#include "../raster/gbuffer-packing.wgsl"

// The sphere of directions laid out on the unit square.

fn directionOfSquare(uv: vec2f) -> vec3f {
  let p = uv * 2.0 - 1.0;
  let z = 1.0 - abs(p.x) - abs(p.y);
  return normalize(vec3f(select(p, foldOctahedron(p), z < 0.0), z));
}

fn squareOfDirection(direction: vec3f) -> vec2f {
  let p = direction.xy / dot(abs(direction), vec3f(1.0));
  return select(p, foldOctahedron(p), direction.z < 0.0) * 0.5 + 0.5;
}

// The solid angle that a unit of the square's area covers around a direction.
fn stretchAt(direction: vec3f) -> f32 {
  let norm = dot(abs(direction), vec3f(1.0));
  return 4.0 * norm * norm * norm;
}
