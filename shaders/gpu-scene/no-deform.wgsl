// Stands in for deform.wgsl on a rigid mesh.
fn deform(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
  return vertex;
}
