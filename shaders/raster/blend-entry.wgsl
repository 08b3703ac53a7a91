#include "fragment.wgsl"
#include "fragment-lists.wgsl"

// For each slot: the precedence of its first vertex, and how that grows with each further one.
@group(3) @binding(FIRST_BINDING + 2) var<storage> precedences: array<vec2f>;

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

// Keys of faces in one plane differ by rounding: that of depth, and that of corners, which some
// GPUs place only to a sixteenth of a pixel.
fn toleranceAt(in: Varyings) -> f32 {
  return 1.5 + 8.0 * lists.keyScale + fwidth(keyOf(in.pixel.z)) / 16.0;
}

// Among faces in one plane, the greater is on top: the later in the tree, or else the clearer.
fn listEntryOf(in: Varyings, alpha: f32) -> u32 {
  return (u32(keyOf(in.pixel.z)) << KEY_SHIFT) | (in.precedence << 8u) | u32(round(255.0 * (1.0 - alpha)));
}

// A depth test would come too late for a shader that writes to a buffer.
fn isHiddenBy(behind: texture_2d<f32>, pixel: vec4f) -> bool {
  return pixel.z * lists.slack < textureLoad(behind, vec2i(pixel.xy), 0).r;
}
