#include "../common/view.wgsl"
#include "fragment-lists.wgsl"

// A linked list of blended fragments for each pixel. See fragment-pool.ts.

struct Heads {
  // Of all the fragments, also those that there was no room for.
  count: atomic<u32>,
  // Each pixel's last node, counted from 1.
  last: array<atomic<u32>>,
}

struct Node {
  // The fragment's entry, and its link: the node before it, a flag and its tolerance.
  header: vec2u,
  // Packed as in the G-buffer. In halves, so that a node needs no padding.
  surface: array<vec2u, 2>,
}

@group(3) @binding(FIRST_BINDING + 1) var<storage, read_write> heads: Heads;
@group(3) @binding(FIRST_BINDING + 3) var<storage, read_write> nodes: array<Node>;

const NODE_MASK = (1u << 23u) - 1u;
// The surface is shaded already, and has its light in place of its emission.
const SHADED = 1u << 23u;
// The tolerance is kept as a logarithm, with so many steps to a doubling.
const TOLERANCE_SHIFT = 24u;
const TOLERANCE_STEPS = 12.0;

fn headOf(pixel: vec2u) -> u32 {
  return pixel.y * u32(view.size.x) + pixel.x;
}

fn lastNodeAt(pixel: vec2u) -> u32 {
  if (any(vec2f(pixel) >= view.size)) {
    return 0u;
  }
  return atomicLoad(&heads.last[headOf(pixel)]);
}
