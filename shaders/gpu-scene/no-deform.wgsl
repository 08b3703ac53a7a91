// Stands in for deform.wgsl on a rigid mesh.

fn morph(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
  return vertex;
}

fn transformsOf(index: u32, now: Instance, before: Instance) -> Transforms {
  return Transforms(now.rows, before.rows);
}
