#include "../common/math.wgsl"
#include "../common/view.wgsl"

// Generated for each vertex layout: VertexInput, Varyings, readVertex, objectOf, toVaryings and
// fromVaryings. `deform` is in deform.wgsl, or does nothing.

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

struct Object {
  // The rows of an affine matrix.
  rows: mat3x4f,
  material: u32,
  flags: u32,
  joints: u32,
  morphs: u32,
}

const HIDDEN = 1u;
const MOVING = 2u;
const OUTLINED = 4u;
const UNFRAMED = 8u;

@group(0) @binding(1) var<storage> objects: array<Object>;

fn transformVertex(source: Vertex, rows: mat3x4f) -> Vertex {
  var vertex = source;
  vertex.position = vec4f(source.position, 1.0) * rows;
  let x = rows[0].xyz;
  let y = rows[1].xyz;
  let z = rows[2].xyz;
  // Cofactors transform normals without an inverse, which a flattened node does not have.
  let cofactors = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
  let handedness = select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
  vertex.normal = safeNormalize(source.normal * cofactors) * handedness;
  let tangent = safeNormalize(vec4f(source.tangent.xyz, 0.0) * rows);
  vertex.tangent = vec4f(tangent, source.tangent.w * handedness);
  return vertex;
}

// How many pixels' widths a vertex is drawn nearer than it is.
fn liftOf(vertex: Vertex) -> f32 {
  // Edges must show on the faces that they lie on.
  if (!TRIANGLES) {
    return 2.0;
  }
  // So must a blended decal in a moving frame, where only the face under it is jittered.
  let facing = abs(dot(vertex.normal, toViewer(vertex.position)));
  let slope = select(2.0, sqrt(1.01 - facing * facing) / max(facing, 0.125), HAS_NORMAL);
  // A little more than the jitter, in pixels.
  let shift = 0.6 * length(view.jitter * view.size);
  return select(0.0, slope * shift, ALPHA_BLEND && view.still == 0.0);
}

@vertex
fn meshVertex(input: VertexInput) -> Varyings {
  let object = objects[objectOf(input)];
  let vertex = transformVertex(deform(readVertex(input), input.index, object), object.rows);

  let drawn = vertex.position + toViewer(vertex.position) * pixelSizeAt(vertex.position) * liftOf(vertex);
  var clip = view.viewProjection * vec4f(drawn, 1.0);
  // What moves, or writes no depth, has no history to average the jitter away.
  let jitter = view.jitter * select(1.0, view.still, ALPHA_BLEND || (object.flags & MOVING) != 0u);
  clip += vec4f(jitter * clip.w, 0.0, 0.0);

  var out = toVaryings(vertex);
  out.pixel = select(clip, vec4f(2.0, 2.0, 2.0, 1.0), (object.flags & HIDDEN) != 0u);
  out.material = object.material;
  out.flags = object.flags;
  let rows = object.rows;
  out.scale = (length(rows[0].xyz) + length(rows[1].xyz) + length(rows[2].xyz)) / 3.0;
  return out;
}
