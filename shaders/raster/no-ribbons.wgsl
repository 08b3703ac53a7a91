fn lineWidth() -> f32 {
  return 1.0;
}

fn widen(clip: vec4f, vertex: Vertex) -> vec4f {
  return clip;
}
