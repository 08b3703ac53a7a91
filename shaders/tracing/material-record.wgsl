#include "../gpu-scene/material.wgsl"
#include "images.wgsl"
#include "traversal.wgsl"

// Gives the material function at run time what the rasteriser's pipelines have built in. The record
// is that of src/render/gpu-scene/material-packing.ts.

var<private> UNLIT: bool;
var<private> GLOSSINESS_WORKFLOW: bool;
var<private> HAS_NORMAL: bool;
var<private> HAS_TANGENT: bool;

// One bit for each slot that `texels` has a value for.
var<private> mappedSlots: u32;
var<private> texels: array<vec4f, SLOT_COUNT>;

fn hasMap(slot: u32) -> bool {
  return (mappedSlots & (1u << slot)) != 0u;
}

fn texelOf(slot: u32) -> vec4f {
  return select(vec4f(1.0), texels[slot], hasMap(slot));
}

// A point on a triangle in the geometry arena.
struct TrianglePoint {
  attributeRows: u32,
  corners: vec3u,
  within: vec2f,
}

// An attribute at the point, and how it changes along the triangle's two edges.
struct Interpolated {
  present: bool,
  value: vec4f,
  edges: mat2x4f,
}

fn attributeAt(point: TrianglePoint, row: u32, fallback: vec4f) -> Interpolated {
  let stream = trees[point.attributeRows + row];
  if (stream.x == NONE) {
    return Interpolated(false, fallback, mat2x4f());
  }
  let at = stream.x + point.corners * stream.y;
  let first = valueAt(at.x, stream.z);
  let edges = mat2x4f(valueAt(at.y, stream.z) - first, valueAt(at.z, stream.z) - first);
  // In this form, corners that agree give their value exactly, which an alpha cutoff of 1 needs.
  return Interpolated(true, first + edges * point.within, edges);
}

// Selects a material and reads its maps. `footprint` is a ray's width, as a share of the triangle's.
// Returns the edges in the UVs that tangents follow.
fn beginMaterial(record: u32, point: TrianglePoint, footprint: f32) -> mat2x2f {
  material = record;
  let header = vec4u(materials[record]);
  UNLIT = (header.x & UNLIT_FLAG) != 0u;
  GLOSSINESS_WORKFLOW = (header.x & GLOSSINESS_FLAG) != 0u;
  mappedSlots = 0u;
  var tangentUv = mat2x2f();
  for (var map = 0u; map < header.y; map++) {
    let row = record + FIRST_MAP_ROW + map * ROWS_PER_MAP;
    let toU = materials[row];
    let toV = materials[row + 1u];
    let reading = u32(toU.w);
    let slot = reading & 31u;
    let image = imageOf(u32(toV.w));
    if (image.place == 0u) {
      continue;
    }
    let coordinates = attributeAt(point, UV0_ROW + ((reading >> 5u) & 3u), vec4f());
    let edges = mat2x2f(coordinates.edges[0].xy, coordinates.edges[1].xy);
    if ((mappedSlots & TANGENT_SLOTS) == 0u) {
      tangentUv = edges;
    }
    let uv = vec3f(coordinates.value.xy, 1.0) * mat2x3f(toU.xyz, toV.xyz);
    let stretch = sqrt(abs(determinant(edges) * determinant(mat2x2f(toU.xy, toV.xy))));
    let wrap = vec2u(reading >> 7u, reading >> 9u) & vec2u(3u);
    texels[slot] = sampleImage(image, uv, footprint * stretch, wrap, (reading >> 11u) != 0u);
    mappedSlots |= 1u << slot;
  }
  if (ANISOTROPY && (mappedSlots & TANGENT_SLOTS) == 0u) {
    let edges = attributeAt(point, UV0_ROW, vec4f()).edges;
    tangentUv = mat2x2f(edges[0].xy, edges[1].xy);
  }
  return tangentUv;
}
