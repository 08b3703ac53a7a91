#include "../common/math.wgsl"
#include "../gpu-scene/surface.wgsl"

// The G-buffer's base target, in bits:
//   x  base colour 30 (square root), unlit 1, moving 1
//   y  normal 24, occlusion 8
//   z  roughness 8, metallic 8, face normal 16
//   w  emission 32 (shared exponent)

fn packField(value: f32, offset: u32, bits: u32) -> u32 {
  return u32(saturate(value) * f32((1u << bits) - 1u) + 0.5) << offset;
}

fn unpackField(word: u32, offset: u32, bits: u32) -> f32 {
  let largest = (1u << bits) - 1u;
  return f32((word >> offset) & largest) / f32(largest);
}

fn packColor(color: vec3f, bits: u32) -> u32 {
  let root = sqrt(max(color, vec3f(0.0)));
  return packField(root.r, 0u, bits) | packField(root.g, bits, bits) | packField(root.b, 2u * bits, bits);
}

fn unpackColor(word: u32, bits: u32) -> vec3f {
  let root = vec3f(unpackField(word, 0u, bits), unpackField(word, bits, bits), unpackField(word, 2u * bits, bits));
  return root * root;
}

fn foldOctahedron(p: vec2f) -> vec2f {
  return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
}

// An odd number of steps, so that the axes are exact.
fn packDirection(direction: vec3f, bits: u32) -> u32 {
  let p = direction.xy / (abs(direction.x) + abs(direction.y) + abs(direction.z));
  let middle = f32((1u << (bits - 1u)) - 1u);
  let steps = vec2u(select(p, foldOctahedron(p), direction.z < 0.0) * middle + middle + 0.5);
  return steps.x | (steps.y << bits);
}

fn unpackDirection(word: u32, bits: u32) -> vec3f {
  let steps = vec2u(word, word >> bits) & vec2u((1u << bits) - 1u);
  let p = vec2f(steps) / f32((1u << (bits - 1u)) - 1u) - 1.0;
  let z = 1.0 - abs(p.x) - abs(p.y);
  return normalize(vec3f(select(p, foldOctahedron(p), z < 0.0), z));
}

fn packEmission(emission: vec3f) -> u32 {
  let light = clamp(emission, vec3f(0.0), vec3f(BRIGHTEST));
  let exponent = ceil(log2(max(maxOf(light), 1.0 / 32768.0)));
  let scaled = light * exp2(-exponent);
  let mantissas = packField(scaled.r, 0u, 9u) | packField(scaled.g, 9u, 9u) | packField(scaled.b, 18u, 9u);
  return mantissas | (u32(max(exponent + 15.0, 0.0)) << 27u);
}

fn unpackEmission(word: u32) -> vec3f {
  let mantissas = vec3f(unpackField(word, 0u, 9u), unpackField(word, 9u, 9u), unpackField(word, 18u, 9u));
  return mantissas * exp2(f32(word >> 27u) - 15.0);
}

fn packBase(s: Surface) -> vec4u {
  return vec4u(
    packColor(s.baseColor, 10u) | (u32(s.unlit) << 30u) | (u32(s.moving) << 31u),
    packDirection(s.normal, 12u) | packField(s.occlusion, 24u, 8u),
    packField(s.roughness, 0u, 8u) | packField(s.metallic, 8u, 8u) | (packDirection(s.faceNormal, 8u) << 16u),
    packEmission(s.emissive),
  );
}

// Fills in all but the position and the layers.
fn unpackBase(base: vec4u) -> Surface {
  var s = plainSurface();
  s.baseColor = unpackColor(base.x, 10u);
  s.unlit = ((base.x >> 30u) & 1u) != 0u;
  s.moving = (base.x >> 31u) != 0u;
  s.normal = unpackDirection(base.y, 12u);
  s.occlusion = unpackField(base.y, 24u, 8u);
  s.roughness = unpackField(base.z, 0u, 8u);
  s.metallic = unpackField(base.z, 8u, 8u);
  s.faceNormal = unpackDirection(base.z >> 16u, 8u);
  s.emissive = unpackEmission(base.w);
  return s;
}
