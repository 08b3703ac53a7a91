// Spreads a line's corners on screen. src/geometry/ribbons.ts says what the attributes hold.

fn lineWidth() -> f32 {
  return view.lineWidth;
}

// One of its two faces is turned to the viewer, and the other away.
fn isOnSilhouette(vertex: Vertex) -> bool {
  let eye = toViewer(vertex.position);
  let across = cross(vertex.tangent.xyz, vertex.normal);
  return abs(dot(vertex.normal, eye)) <= abs(dot(across, eye)) * (abs(vertex.tangent.w) - 1.0);
}

// It is the same all along a line, also behind the eye.
fn onScreen(clip: vec4f, direction: vec3f) -> vec2f {
  let onward = view.viewProjection * vec4f(direction, 0.0);
  let pixels = (onward.xy * clip.w - clip.xy * onward.w) * view.size;
  return safeNormalize(vec3f(pixels, 0.0) / max(abs(clip.w), 1e-20)).xy;
}

fn widen(clip: vec4f, vertex: Vertex) -> vec4f {
  if (abs(vertex.tangent.w) > 1.0 && !isOnSilhouette(vertex)) {
    return clip;
  }
  let along = onScreen(clip, vertex.tangent.xyz);
  let across = vec2f(-along.y, along.x);
  // A silhouette lies wholly outside its surface, which would hide its inner half.
  let outside = select(0.0, sign(dot(across, onScreen(clip, vertex.normal))), abs(vertex.tangent.w) > 1.0);
  let aside = across * (sign(vertex.tangent.w) + outside);
  return clip + vec4f((aside * clip.w + along * max(clip.w, 0.0)) * view.lineWidth / view.size, 0.0, 0.0);
}
