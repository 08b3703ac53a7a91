#include "vertex.wgsl"
#include "../gpu-scene/surface.wgsl"

// Generated for each material structure: a `<name>Factor()` for each property and a
// `<name>Map(vertex)` for each texture slot, which gives white where there is no texture.

@group(0) @binding(2) var<storage> materials: array<vec4f>;
var<private> material: u32;

// Call first in a fragment shader: it selects the material that the accessors read.
fn beginFragment(in: Varyings) -> Vertex {
  material = in.material;
  return fromVaryings(in);
}

fn baseColorAt(vertex: Vertex) -> vec4f {
  return baseColorFactor() * baseColorMap(vertex) * vertex.color;
}

fn discardIfAbsent(vertex: Vertex, alpha: f32) {
  if ((ALPHA_MASK && alpha < alphaCutoffFactor()) || (SECTION && isCutAway(vertex.position))) {
    discard;
  }
}
