// Blocks of meshlets, laid out as src/geometry/lod/layout.ts says.
@group(2) @binding(0) var<storage> page: array<vec4u>;

// One meshlet of one instance that has survived culling.
struct Record {
  slot: u32,
  // Of its first vertex. Its triangles end there.
  row: u32,
  triangles: u32,
  vertices: u32,
  // In the late phase: the early one had it too, and drew those triangles that had not been hidden.
  again: bool,
}

fn packRecord(record: Record) -> vec2u {
  return vec2u(record.slot * 2u + u32(record.again), record.row) | ((vec2u(record.triangles, record.vertices) - 1u) << vec2u(ROW_BITS));
}

fn unpackRecord(bits: vec2u) -> Record {
  let places = bits & vec2u((1u << ROW_BITS) - 1u);
  let counts = (bits >> vec2u(ROW_BITS)) + 1u;
  return Record(places.x / 2u, places.y, counts.x, counts.y, places.x % 2u == 1u);
}

fn floatsAt(row: u32) -> vec4f {
  return bitcast<vec4f>(page[row]);
}

// Among the meshlet's vertices.
fn cornersOf(record: Record, triangle: u32) -> vec3u {
  let word = record.row * 4u - 1u - triangle;
  return (vec3u(page[word >> 2u][word & 3u]) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
}

// An index is a record's number and a vertex of that meshlet. A draw that has no room for indices
// has an instance for each record, and starts at this vertex plus 512 times its first record's number.
const UNINDEXED = 1u << 30u;
const CORNER_BITS = 9u;
