#include "../common/math.wgsl"

// The GPU scene's instances and materials, which the rasteriser and the tracer both read.

struct Vertex {
  position: vec3f,
  normal: vec3f,
  tangent: vec4f,
  uv0: vec2f,
  uv1: vec2f,
  uv2: vec2f,
  uv3: vec2f,
  color: vec4f,
  detail: vec3f,
  // Before any transform, so that procedural detail sticks to the surface.
  local: vec3f,
}

// As src/render/gpu-scene/instance-table.ts writes it.
struct Instance {
  // The rows of an affine matrix.
  rows: mat3x4f,
  // Where its record starts in `materials`, and its joints and morph weights in `poses`.
  material: u32,
  flags: u32,
  joints: u32,
  morphs: u32,
}

// From a mesh to the world, in this frame and in the last.
struct Transforms {
  now: mat3x4f,
  before: mat3x4f,
}

const HIDDEN = 1u;
const MOVING = 2u;
const OUTLINED = 4u;
const UNFRAMED = 8u;
const GHOSTED = 16u;

@group(0) @binding(1) var<storage> instances: array<Instance>;
@group(0) @binding(2) var<storage> materials: array<vec4f>;

// The record that the material's accessors read.
var<private> material: u32;

// The transposed inverse of the matrix, times its determinant. A flattened node has these too.
fn cofactorsOf(rows: mat3x4f) -> mat3x3f {
  return mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
}

// -1 for a matrix that mirrors.
fn handednessOf(rows: mat3x4f) -> f32 {
  return select(1.0, -1.0, dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0.0);
}

fn meanScaleOf(rows: mat3x4f) -> f32 {
  return (length(rows[0].xyz) + length(rows[1].xyz) + length(rows[2].xyz)) / 3.0;
}

fn transformVertex(source: Vertex, rows: mat3x4f) -> Vertex {
  var vertex = source;
  let handedness = handednessOf(rows);
  vertex.position = vec4f(source.position, 1.0) * rows;
  vertex.normal = safeNormalize(source.normal * cofactorsOf(rows)) * handedness;
  let tangent = safeNormalize(vec4f(source.tangent.xyz, 0.0) * rows);
  vertex.tangent = vec4f(tangent, source.tangent.w * handedness);
  return vertex;
}
