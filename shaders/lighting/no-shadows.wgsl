fn shadowAt(light: Light, s: Surface, toLight: vec3f) -> f32 {
  return 1.0;
}
