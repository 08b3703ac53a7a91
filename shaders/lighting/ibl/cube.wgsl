#include "../../common/fullscreen.wgsl"
#include "../../common/math.wgsl"

// Not normalised: it ends on the cube's face.
fn cubeDirection(face: u32, uv: vec2f) -> vec3f {
  let p = uv * 2.0 - 1.0;
  let side = 1.0 - 2.0 * f32(face & 1u);
  let onX = vec3f(side, -p.y, -side * p.x);
  let onY = vec3f(p.x, side, side * p.y);
  let onZ = vec3f(side * p.x, -p.y, side);
  return select(select(onZ, onY, face < 4u), onX, face < 2u);
}
