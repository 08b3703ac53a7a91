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

fn widen(clip: vec4f, vertex: Vertex) -> vec4f {
  if (abs(vertex.tangent.w) > 1.0 && !isOnSilhouette(vertex)) {
    return clip;
  }
  let outward = view.viewProjection * vec4f(vertex.tangent.xyz, 0.0);
  // This is the same all along the line, also behind the eye.
  let onScreen = vec3f((outward.xy * clip.w - clip.xy * outward.w) * view.size, 0.0);
  let along = safeNormalize(onScreen / max(abs(clip.w), 1e-20)).xy;
  let aside = vec2f(-along.y, along.x) * sign(vertex.tangent.w);
  return clip + vec4f((aside * clip.w + along * max(clip.w, 0.0)) * view.lineWidth / view.size, 0.0, 0.0);
}
