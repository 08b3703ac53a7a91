// Stands in for deform.wgsl on a rigid mesh.
fn deform(vertex: Vertex, index: u32, object: Object) -> Vertex {
  return vertex;
}
