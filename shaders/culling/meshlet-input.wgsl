#include "meshlets.wgsl"

// Takes the place of vertex buffers. VERTEX_ROWS and unpackVertex are generated for each layout.

@group(2) @binding(1) var<storage> records: array<vec2u>;

struct VertexInput {
  @builtin(vertex_index) index: u32,
  @builtin(instance_index) instance: u32,
}

fn recordOf(in: VertexInput) -> Record {
  let unindexed = ((in.index - UNINDEXED) >> CORNER_BITS) + in.instance;
  return unpackRecord(records[select(in.index / MESHLET_SIZE, unindexed, in.index >= UNINDEXED)]);
}

fn slotOf(in: VertexInput) -> u32 {
  return recordOf(in).slot;
}

fn unpackTenBits(word: u32) -> vec4f {
  let fields = (vec4i(bitcast<i32>(word)) << vec4u(22u, 12u, 2u, 0u)) >> vec4u(22u, 22u, 22u, 30u);
  return vec4f(vec3f(fields.xyz) / 511.0, f32(fields.w));
}

fn readVertex(in: VertexInput) -> Vertex {
  let record = recordOf(in);
  var vertex = in.index % MESHLET_SIZE;
  if (in.index >= UNINDEXED) {
    let corner = in.index % (1u << CORNER_BITS);
    // Past the last triangle all corners are one point.
    vertex = select(0u, cornersOf(record, corner / 3u)[corner % 3u], corner / 3u < record.triangles);
  }
  return unpackVertex(record.row + vertex * VERTEX_ROWS);
}
