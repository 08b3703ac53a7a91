#include "gbuffer-packing.wgsl"
#include "k-buffer.wgsl"
#include "pool.wgsl"
#include "../lighting/shade.wgsl"

// A kernel cannot both read and write these targets, so one reads them and the next writes them.
@group(0) @binding(1) var colorIn: texture_2d<f32>;
@group(0) @binding(2) var maskIn: texture_2d<f32>;
@group(1) @binding(0) var colorOut: texture_storage_2d<rgba16float, write>;
@group(1) @binding(1) var maskOut: texture_storage_2d<rgba8unorm, write>;

// One thread sees all of a pixel's fragments, so it can keep the k-buffer to itself.
var<private> words: array<u32, ENTRIES + LIST_LENGTH>;

fn listLength() -> u32 {
  return LIST_LENGTH;
}

fn loadWord(word: u32) -> u32 {
  return words[word];
}

fn takeWord(word: u32) -> u32 {
  return words[word];
}

fn raiseWord(word: u32, value: u32) -> u32 {
  let old = words[word];
  words[word] = max(old, value);
  return old;
}

fn addToWord(word: u32, value: u32) {
  words[word] += value;
}

fn setBits(word: u32, bits: u32) {
  words[word] |= bits;
}

// Undoes `keyOf`.
fn depthOfEntry(entry: u32) -> f32 {
  let above = (f32(entry >> KEY_SHIFT) + 0.5) / lists.keyScale;
  return bitcast<f32>(lists.farthest + u32(above)) - view.orthographic;
}

fn addNode(node: Node, pixel: vec2f) {
  let entry = node.header.x;
  let tolerance = exp2(f32(node.header.y >> TOLERANCE_SHIFT) / TOLERANCE_STEPS);
  let share = alphaOf(entry) * visibilityOf(entry, tolerance);
  if (!isWorthShading(share)) {
    return;
  }
  var surface = unpackBase(vec4u(node.surface[0], node.surface[1]));
  var light = surface.emissive;
  if ((node.header.y & SHADED) == 0u) {
    let clip = clipOfPixel(pixel) - view.jitter * view.still;
    surface.position = positionAt(clip, distanceOfDepth(depthOfEntry(entry)));
    light = shade(surface, lobesOf(surface, toViewer(surface.position)), pixel);
  }
  addLight(light, share, surface.unlit, surface.moving);
}

// Leaves the pixel's new colour in its last node.
@compute @workgroup_size(8, 8)
fn shadeNodes(@builtin(global_invocation_id) id: vec3u) {
  let last = lastNodeAt(id.xy);
  if (last == 0u) {
    return;
  }
  for (var node = last; node != 0u; node = nodes[node].header.y & NODE_MASK) {
    addEntry(nodes[node].header.x);
  }
  for (var node = last; node != 0u; node = nodes[node].header.y & NODE_MASK) {
    addNode(nodes[node], vec2f(id.xy) + 0.5);
  }
  let sum = takeSum();
  let color = min(sum.color + textureLoad(colorIn, id.xy, 0) * (1.0 - sum.color.a), vec4f(BRIGHTEST));
  let mask = sum.mask + textureLoad(maskIn, id.xy, 0) * (1.0 - sum.mask.a);
  nodes[last].surface = array(vec2u(pack2x16float(color.rg), pack2x16float(color.ba)), vec2u(pack4x8unorm(mask)));
}

// Also empties the list, so that the heads never need clearing.
@compute @workgroup_size(8, 8)
fn storeNodes(@builtin(global_invocation_id) id: vec3u) {
  let last = lastNodeAt(id.xy);
  if (last == 0u) {
    return;
  }
  atomicStore(&heads.last[headOf(id.xy)], 0u);
  let stored = nodes[last].surface;
  textureStore(colorOut, id.xy, vec4f(unpack2x16float(stored[0].x), unpack2x16float(stored[0].y)));
  textureStore(maskOut, id.xy, unpack4x8unorm(stored[1].x));
}
