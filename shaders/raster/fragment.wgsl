#include "../gpu-scene/material.wgsl"
#include "vertex.wgsl"

// What the fragment shaders of meshes have in common.

// Call first: it selects the material that the accessors read.
fn beginFragment(in: Varyings) -> Vertex {
  material = in.material;
  return fromVaryings(in);
}

fn discardIfAbsent(vertex: Vertex, alpha: f32) {
  if ((ALPHA_MASK && alpha < alphaCutoffFactor()) || (SECTION && isCutAway(vertex.position))) {
    discard;
  }
}

fn acrossPixels(value: vec3f) -> mat2x3f {
  return mat2x3f(dpdx(value), dpdy(value));
}

fn readSurface(vertex: Vertex, flags: u32, front: bool) -> Surface {
  let uv = tangentUv(vertex);
  let gradients = Gradients(
    acrossPixels(vertex.position),
    acrossPixels(vertex.local),
    acrossPixels(vertex.normal * inverseSqrt(max(dot(vertex.normal, vertex.normal), 1e-8))),
    mat2x2f(dpdx(uv), dpdy(uv)),
    // A still picture's samples do most of the filtering themselves.
    mix(0.15, 0.02, view.still),
  );
  var surface = evaluateMaterial(vertex, gradients, toViewer(vertex.position), front);
  surface.moving = (flags & MOVING) != 0u;
  return surface;
}
