// Spreads a line's corners on screen. src/geometry/linework/ribbons.ts says what the attributes hold.

fn lineWidth() -> f32 {
  return view.lineWidth;
}

// It is the same all along a line, also behind the eye.
fn onScreen(clip: vec4f, direction: vec3f) -> vec2f {
  let onward = view.viewProjection * vec4f(direction, 0.0);
  let pixels = (onward.xy * clip.w - clip.xy * onward.w) * view.size;
  return safeNormalize(vec3f(pixels, 0.0) / max(abs(clip.w), 1e-20)).xy;
}

fn widen(clip: vec4f, vertex: Vertex) -> vec4f {
  let along = onScreen(clip, vertex.tangent.xyz);
  let aside = vec2f(-along.y, along.x) * vertex.tangent.w;
  return clip + vec4f((aside * clip.w + along * max(clip.w, 0.0)) * view.lineWidth / view.size, 0.0, 0.0);
}
