#include "paint.wgsl"

// A line with round ends, whose width on screen may change along it.
struct Stroke {
  start: vec3f,
  startWidth: f32,
  end: vec3f,
  endWidth: f32,
  color: vec3f,
  hiddenOpacity: f32,
}

@group(1) @binding(0) var<storage> strokes: array<Stroke>;
@group(1) @binding(1) var sceneDepth: texture_2d<f32>;

struct StrokeFragment {
  @builtin(position) pixel: vec4f,
  // In pixels: the start, then the end.
  @location(0) @interpolate(flat) ends: vec4f,
  @location(1) @interpolate(flat) radii: vec2f,
  @location(2) @interpolate(flat) ink: vec4f,
  @location(3) position: vec3f,
}

// A dark rim, in pixels, lets a light line show on a light page.
const RIM = 1.0;

// Moves `point` along the line until it is in front of a perspective camera.
fn inFront(point: vec3f, other: vec3f) -> vec3f {
  let ahead = dot(point - view.eye, view.forward);
  let otherAhead = dot(other - view.eye, view.forward);
  let least = otherAhead * 0.01;
  let isBehind = view.orthographic == 0.0 && otherAhead > 0.0 && ahead < least;
  return select(point, mix(point, other, (least - ahead) / (otherAhead - ahead)), isBehind);
}

// The near and far planes are fitted to the content, so they are not allowed to clip a stroke.
@vertex
fn placeStroke(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> StrokeFragment {
  let stroke = strokes[index];
  let start = inFront(stroke.start, stroke.end);
  let end = inFront(stroke.end, stroke.start);
  let ends = vec4f(uvOfPosition(start), uvOfPosition(end)) * view.size.xyxy;
  let radii = vec2f(stroke.startWidth, stroke.endWidth) / 2.0 * max(view.size.y / 500.0, 1.0);

  let span = ends.zw - ends.xy;
  let forward = select(vec2f(1.0, 0.0), normalize(span), length(span) > 1e-3);
  let isEnd = corner >= 2u;
  let outward = select(-forward, forward, isEnd) + vec2f(-forward.y, forward.x) * (f32(corner & 1u) * 2.0 - 1.0);
  let pixel = select(ends.xy, ends.zw, isEnd) + outward * (max(radii.x, radii.y) + RIM + 0.5);
  let position = select(start, end, isEnd);
  let w = (view.viewProjection * vec4f(position, 1.0)).w;
  let clip = vec4f(clipOfPixel(pixel), 0.5, 1.0) * w;
  return StrokeFragment(clip, ends, radii, vec4f(stroke.color, stroke.hiddenOpacity), position);
}

// `grown` widens the stroke by so many pixels.
fn opacityOf(in: StrokeFragment, grown: f32) -> f32 {
  let span = in.ends.zw - in.ends.xy;
  let offset = in.pixel.xy - in.ends.xy;
  let share = saturate(dot(offset, span) / max(dot(span, span), 1e-6));
  let outside = length(offset - span * share) - mix(in.radii.x, in.radii.y, share) - grown;

  let depth = textureLoad(sceneDepth, vec2i(in.pixel.xy), 0).r;
  let behind = dot(in.position - view.eye, view.forward) - distanceOfDepth(depth);
  let isHidden = depth > 0.0 && behind > 4.0 * pixelSizeAt(in.position);
  return saturate(0.5 - outside) * select(1.0, in.ink.a, isHidden);
}

// The lighter the ink and the wider the line, the darker its rim.
@fragment
fn paintRim(in: StrokeFragment) -> Shaded {
  let need = 0.5 * pow(dot(in.ink.rgb, vec3f(0.3, 0.6, 0.1)), 2.0) + 0.2 * (in.radii.x - 1.0);
  return paint(vec3f(0.0), opacityOf(in, RIM) * clamp(need, 0.0, 0.7), true);
}

@fragment
fn paintInk(in: StrokeFragment) -> Shaded {
  return paint(in.ink.rgb, opacityOf(in, 0.0), true);
}
