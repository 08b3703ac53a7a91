// Positions are in world axes, measured from an origin that the renderer keeps near the content.
struct View {
  viewProjection: mat4x4f,
  eye: vec3f,
  orthographic: f32,
  forward: vec3f,
  mipBias: f32,
  // From the picture's centre to its right and top edges; in perspective, at distance 1.
  right: vec3f,
  depthScale: f32,
  up: vec3f,
  depthOffset: f32,
  // From the view's axis to the picture's centre, when the picture is one tile of a larger one.
  shift: vec3f,
  // 1 when this frame will be averaged with others of the same view.
  still: f32,
  size: vec2f,
  // In clip units.
  jitter: vec2f,
  // How far a level of detail may be from its mesh, in pixels.
  lodError: f32,
  // Of ribbons and silhouettes, in pixels.
  lineWidth: f32,
  // The section's. Each cuts away the side where dot(xyz, position) > w.
  planeCount: f32,
  planes: array<vec4f, 6>,
}

@group(0) @binding(0) var<uniform> view: View;

// What the colour target and the mask target take.
struct Shaded {
  // Linear, exposed and premultiplied.
  @location(0) color: vec4f,
  // r: how much of the colour skips tone mapping. g: whether it moved. a: opacity, for blending.
  @location(1) mask: vec4f,
}

fn clipOfPixel(pixel: vec2f) -> vec2f {
  return (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
}

fn uvOfPosition(position: vec3f) -> vec2f {
  let clip = view.viewProjection * vec4f(position, 1.0);
  return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// Distance along the view's axis.
fn distanceOfDepth(depth: f32) -> f32 {
  let perspective = view.depthOffset / (depth + view.depthScale);
  return select(perspective, (view.depthOffset - depth) / view.depthScale, view.orthographic > 0.0);
}

fn positionAt(clip: vec2f, along: f32) -> vec3f {
  let across = view.shift + view.right * clip.x + view.up * clip.y;
  return view.eye + view.forward * along + across * mix(along, 1.0, view.orthographic);
}

fn toViewer(position: vec3f) -> vec3f {
  return normalize(select(view.eye - position, -view.forward, view.orthographic > 0.0));
}

// The height of one pixel at a position, in metres.
fn pixelSizeAt(position: vec3f) -> f32 {
  let along = mix(dot(position - view.eye, view.forward), 1.0, view.orthographic);
  return 2.0 * length(view.up) * along / view.size.y;
}

fn isCutAway(position: vec3f) -> bool {
  for (var i = 0u; i < u32(view.planeCount); i++) {
    if (dot(view.planes[i].xyz, position) > view.planes[i].w) {
      return true;
    }
  }
  return false;
}
