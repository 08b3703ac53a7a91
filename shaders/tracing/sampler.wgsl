#include "../common/math.wgsl"

// The random numbers of a path.

// x: the sample's number. y: the key of the last pair drawn. z: the state of `random`.
var<private> sequence: vec3u;

// O'Neill's PCG.
fn hash(value: u32) -> u32 {
  let state = value * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

fn beginSample(pixel: u32, index: u32) {
  sequence = vec3u(index, hash(pixel), hash(hash(pixel) + index));
}

fn random() -> f32 {
  sequence.z = hash(sequence.z);
  return f32(sequence.z >> 8u) / 16777216.0;
}

// Laine and Karras's permutation, in which each bit depends only on those below it.
fn scramble(bits: vec2u, keys: vec2u) -> vec2u {
  var x = bits + keys;
  x ^= x * 0x6c50b47cu;
  x ^= x * 0xb82f1e52u;
  x ^= x * 0xc7afe638u;
  return x ^ (x * 0x8d22f6e6u);
}

// The nth pairs of a pixel's samples cover the square evenly, and have nothing to do with other pairs
// (Burley, "Practical Hash-based Owen Scrambling").
fn evenPair() -> vec2f {
  sequence.y = hash(sequence.y);
  let first = scramble(vec2u(reverseBits(sequence.x)), sequence.yy).x;
  // Sobol's second dimension is the first times Pascal's triangle.
  var second = first ^ (first << 16u);
  second ^= (second & 0x00ff00ffu) << 8u;
  second ^= (second & 0x0f0f0f0fu) << 4u;
  second ^= (second & 0x33333333u) << 2u;
  second ^= (second & 0x55555555u) << 1u;
  let keys = sequence.y * vec2u(0x9e3779b9u, 0x85ebca6bu);
  return vec2f(reverseBits(scramble(reverseBits(vec2u(first, second)), keys)) >> vec2u(8u)) / 16777216.0;
}

fn onCircle(turns: f32) -> vec2f {
  return vec2f(cos(2.0 * PI * turns), sin(2.0 * PI * turns));
}
