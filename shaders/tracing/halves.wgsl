#include "../common/math.wgsl"

fn packHalves(value: vec4f) -> vec2u {
  let finite = clamp(value, vec4f(-BRIGHTEST), vec4f(BRIGHTEST));
  return vec2u(pack2x16float(finite.xy), pack2x16float(finite.zw));
}

fn unpackHalves(words: vec2u) -> vec4f {
  return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}
