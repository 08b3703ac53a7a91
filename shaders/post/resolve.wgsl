#include "../common/fullscreen.wgsl"
#include "tone-mapping.wgsl"

// Tone maps a frame, smooths its edges and presents it.
// `resolveAt` is in fxaa.wgsl, taa.wgsl or accumulation.wgsl.
// Pictures here are linear display values, premultiplied.

struct Resolve {
  // The share of this frame in the new history.
  newShare: f32,
  // The share of the still picture in what is shown.
  fade: f32,
  // Of the frame, which may be smaller than the picture.
  texel: vec2f,
  // Of the picture.
  size: vec2f,
  // A still frame's pixel stands for a block of the picture's, this many a side, and is a sample of
  // the one at `turn`. `otherShare` is its share in the rest.
  turn: vec2f,
  block: f32,
  otherShare: f32,
}

@group(0) @binding(0) var<uniform> resolve: Resolve;
@group(0) @binding(1) var linearSampler: sampler;
@group(0) @binding(2) var colorTexture: texture_2d<f32>;
@group(0) @binding(3) var maskTexture: texture_2d<f32>;
@group(0) @binding(4) var depthTexture: texture_2d<f32>;
@group(0) @binding(5) var history: texture_2d<f32>;
@group(0) @binding(6) var fadingOut: texture_2d<f32>;
@group(0) @binding(7) var pointSampler: sampler;
@group(1) @binding(0) var shownOut: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(1) var historyOut: texture_storage_2d<rgba16float, write>;

struct Resolved {
  @location(0) shown: vec4f,
  @location(1) history: vec4f,
}

// Pages composite encoded values, so the colour is encoded before alpha is multiplied back in.
fn present(picture: vec4f) -> vec4f {
  let color = saturate(straighten(picture).rgb);
  return vec4f(select(encodeSrgb(color), color, TARGET_ENCODES), 1.0) * saturate(picture.a);
}

// A moving object's pixels are stored with a far negative alpha, so that any filtered read which
// touches one can tell, and leaves no ghost.
fn markStale(picture: vec4f) -> vec4f {
  return vec4f(picture.rgb, -64.0 * (1.0 + picture.a));
}

fn unmark(stored: vec4f) -> vec4f {
  return vec4f(stored.rgb, select(stored.a, stored.a / -64.0 - 1.0, stored.a < -32.0));
}

fn brightness(picture: vec4f) -> f32 {
  return sqrt(saturate(dot(picture.rgb, vec3f(0.3, 0.55, 0.15)))) + picture.a;
}

fn lightAt(uv: vec2f) -> vec4f {
  return textureSampleLevel(colorTexture, linearSampler, uv, 0.0);
}

// Unfiltered, since a software GPU pays for every texel that it reads.
fn brightnessAt(uv: vec2f) -> f32 {
  return brightness(textureSampleLevel(colorTexture, pointSampler, uv, 0.0));
}

// From a pixel to where its edge is blurred, by the brightness at its corners (after Lottes's FXAA).
fn alongEdgeAt(uv: vec2f) -> vec2f {
  let texel = resolve.texel;
  let corners = vec4f(
    brightnessAt(uv - texel),
    brightnessAt(uv + vec2f(texel.x, -texel.y)),
    brightnessAt(uv + vec2f(-texel.x, texel.y)),
    brightnessAt(uv + texel),
  );
  let edge = vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)));
  return clamp(edge / (min(abs(edge.x), abs(edge.y)) + 0.15), vec2f(-5.0), vec2f(5.0)) * 0.3 * texel;
}

@fragment
fn resolvePixel(screen: Screen) -> Resolved {
  return resolveAt(screen.uv);
}

@compute @workgroup_size(8, 8)
fn resolveTiles(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(shownOut);
  if (all(id.xy < size)) {
    let resolved = resolveAt((vec2f(id.xy) + 0.5) / vec2f(size));
    textureStore(shownOut, id.xy, resolved.shown);
    textureStore(historyOut, id.xy, resolved.history);
  }
}
