#include "fragment.wgsl"
#include "fragment-lists.wgsl"

// An entry of a list is a key of 20 bits that is greater for what is nearer, a precedence of 4 bits
// and an alpha of 8.

// For each slot: the precedence of its first vertex, and how that grows with each further one.
@group(3) @binding(FIRST_BINDING + 2) var<storage> precedences: array<vec2f>;

const KEY_SHIFT = 12u;
const LAST_KEY = 1048575.0;

@vertex
fn blendedVertex(input: VertexInput) -> Varyings {
  let slot = slotOf(input);
  let instance = instances[slot];
  let rows = transformsOf(input.index, instance, instance).now;
  var out = project(transformVertex(morph(readVertex(input), input.index, instance), rows), instance);
  out.precedence = min(u32(dot(precedences[slot], vec2f(1.0, f32(input.index)))), 15u);
  return out;
}

// A float's bits grow as its logarithm does, which suits perspective, and evenly from 1 to 2.
fn keyOf(depth: f32) -> f32 {
  let bits = bitcast<u32>(depth + view.orthographic);
  return clamp(f32(max(bits, lists.farthest) - lists.farthest) * lists.keyScale, 1.0, LAST_KEY);
}

// Among faces in one plane, the greater is on top: the later in the tree, or else the clearer.
fn rankOf(precedence: u32, alpha: f32) -> u32 {
  return (precedence << 8u) | u32(round(255.0 * (1.0 - alpha)));
}
