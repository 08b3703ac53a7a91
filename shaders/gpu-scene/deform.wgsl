// Morphs, then skins. Doing so here lets a crowd that shares a mesh be one instanced draw.

struct Deformation {
  influenceCount: u32,
  morphStart: u32,
  // Numbers in one morph target, and in one of its vertices.
  targetStride: u32,
  vertexStride: u32,
  // Where in a morphed vertex each attribute starts, or -1.
  position: i32,
  normal: i32,
  tangent: i32,
  uv0: i32,
  uv1: i32,
  color: i32,
  // (joint, weight) for each influence of each vertex, then the morph targets.
  numbers: array<f32>,
}

// Three rows for each joint; for morphs, a count and then each (target, weight) in use.
@group(0) @binding(3) var<storage> poses: array<vec4f>;
@group(2) @binding(0) var<storage> deformation: Deformation;

fn morphOffset(vertexStart: u32, field: i32) -> vec4f {
  let at = vertexStart + u32(max(field, 0));
  let offset = vec4f(
    deformation.numbers[at],
    deformation.numbers[at + 1u],
    deformation.numbers[at + 2u],
    deformation.numbers[at + 3u],
  );
  return select(offset, vec4f(0.0), field < 0);
}

fn deform(source: Vertex, index: u32, instance: Instance) -> Vertex {
  var vertex = source;
  if (MORPHED) {
    let first = deformation.morphStart + index * deformation.vertexStride;
    for (var i = u32(poses[instance.morphs].x); i > 0u; i--) {
      let entry = poses[instance.morphs + i];
      let at = first + u32(entry.x) * deformation.targetStride;
      vertex.position += morphOffset(at, deformation.position).xyz * entry.y;
      vertex.normal += morphOffset(at, deformation.normal).xyz * entry.y;
      vertex.tangent += vec4f(morphOffset(at, deformation.tangent).xyz * entry.y, 0.0);
      vertex.uv0 += morphOffset(at, deformation.uv0).xy * entry.y;
      vertex.uv1 += morphOffset(at, deformation.uv1).xy * entry.y;
      vertex.color += morphOffset(at, deformation.color) * entry.y;
    }
    vertex.color = saturate(vertex.color);
  }
  if (SKINNED) {
    var rows = mat3x4f();
    for (var i = 0u; i < deformation.influenceCount; i++) {
      let at = (index * deformation.influenceCount + i) * 2u;
      let joint = instance.joints + u32(deformation.numbers[at]) * 3u;
      rows += mat3x4f(poses[joint], poses[joint + 1u], poses[joint + 2u]) * deformation.numbers[at + 1u];
    }
    vertex = transformVertex(vertex, rows);
  }
  return vertex;
}
