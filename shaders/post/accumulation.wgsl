#include "resolve.wgsl"

// Averages one jittered sample into a still picture.
fn resolveAt(uv: vec2f) -> Resolved {
  let pixel = vec2i(uv * resolve.size);
  let block = pixel / i32(resolve.block);
  let current = toDisplay(textureLoad(colorTexture, block, 0), textureLoad(maskTexture, block, 0).r);
  let sampled = all(pixel % i32(resolve.block) == vec2i(resolve.turn));
  let share = select(resolve.otherShare, resolve.newShare, sampled);
  let average = mix(unmark(textureLoad(history, pixel, 0)), current, share);
  return Resolved(present(mix(unmark(textureLoad(fadingOut, pixel, 0)), average, resolve.fade)), average);
}
