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

fn jointAt(row: u32) -> mat3x4f {
  return mat3x4f(poses[row], poses[row + 1u], poses[row + 2u]);
}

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

fn morph(source: Vertex, index: u32, instance: Instance) -> Vertex {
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
  return vertex;
}

// A vertex's matrix in two poses of its instance. Reading its influences once serves both.
fn transformsOf(index: u32, now: Instance, before: Instance) -> Transforms {
  if (!SKINNED) {
    return Transforms(now.rows, before.rows);
  }
  // The joints take a skin all the way to its place.
  var blended: Transforms;
  for (var i = 0u; i < deformation.influenceCount; i++) {
    let at = (index * deformation.influenceCount + i) * 2u;
    let weight = deformation.numbers[at + 1u];
    if (weight != 0.0) {
      let row = u32(deformation.numbers[at]) * 3u;
      blended.now += jointAt(now.joints + row) * weight;
      blended.before += jointAt(before.joints + row) * weight;
    }
  }
  return blended;
}
