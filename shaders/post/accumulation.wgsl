#include "resolve.wgsl"

// As the history will hold it, so that a settled picture is the same each time that it is presented.
fn asStored(picture: vec4f) -> vec4f {
  return vec4f(unpack2x16float(pack2x16float(picture.rg)), unpack2x16float(pack2x16float(picture.ba)));
}

// Averages one jittered sample into a still picture.
fn resolveAt(uv: vec2f) -> Resolved {
  let pixel = vec2i(uv * resolve.size);
  let block = pixel / i32(resolve.block);
  let current = toDisplay(textureLoad(colorTexture, block, 0), textureLoad(maskTexture, block, 0).r);
  let sampled = all(pixel % i32(resolve.block) == vec2i(resolve.turn));
  let share = select(resolve.otherShare, resolve.newShare, sampled);
  let average = asStored(mix(unmark(textureLoad(history, pixel, 0)), current, share));
  return Resolved(present(mix(unmark(textureLoad(fadingOut, pixel, 0)), average, resolve.fade)), average);
}
