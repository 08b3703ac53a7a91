struct Screen {
  @builtin(position) pixel: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(flat) instance: u32,
}

// One triangle over the whole target, at the far plane.
@vertex
fn fullscreen(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Screen {
  let uv = vec2f(f32(corner & 1u) * 2.0, f32(corner & 2u));
  return Screen(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv, instance);
}
