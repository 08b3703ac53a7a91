#include "../lighting/lighting.wgsl"
#include "octahedron.wgsl"

// A square of cells, each with its radiance and its chance to be picked. The rows below it list
// cells, each as often as it should be picked.
@group(1) @binding(2) var skyTable: texture_2d<f32>;

// rgb: the exposed light from a direction. a: the density that `sampleSky` has there.
fn skyAt(direction: vec3f) -> vec4f {
  let side = f32(textureDimensions(skyTable).x);
  let turned = environmentDirection(direction);
  let cell = textureLoad(skyTable, vec2u(min(squareOfDirection(turned) * side, vec2f(side - 1.0))), 0);
  let light = cell.rgb * lighting.environmentScale + fillLight(direction);
  return vec4f(light * lighting.exposure, cell.a * side * side / stretchAt(turned));
}

// A direction towards one of the environment's bright parts.
fn sampleSky(choice: f32, within: vec2f) -> vec3f {
  let size = textureDimensions(skyTable);
  let entry = u32(choice * f32(size.x * (size.y - size.x)));
  let cell = textureLoad(skyTable, min(vec2u(entry % size.x, size.x + entry / size.x), size - 1u), 0).xy;
  let d = directionOfSquare((cell + 0.01 + 0.98 * within) / f32(size.x));
  let turn = lighting.environmentTurn;
  return vec3f(turn.x * d.x + turn.y * d.z, d.y, turn.x * d.z - turn.y * d.x);
}
