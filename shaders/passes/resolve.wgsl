#include "../common/fullscreen.wgsl"
#include "tone-mapping.wgsl"

// Tone maps a frame, smooths its edges and presents it. `toneMap` is the chosen mapper.
// Pictures here are linear display values, premultiplied.

struct Resolve {
  // From this frame's clip space to the last one's.
  reprojection: mat4x4f,
  // The share of this frame in the new history.
  newShare: f32,
  // The share of the still picture in what is shown.
  fade: f32,
}

@group(0) @binding(0) var<uniform> resolve: Resolve;
@group(0) @binding(1) var linearSampler: sampler;
@group(0) @binding(2) var colorTexture: texture_2d<f32>;
@group(0) @binding(3) var maskTexture: texture_2d<f32>;
@group(0) @binding(4) var depthTexture: texture_2d<f32>;
@group(0) @binding(5) var history: texture_2d<f32>;
@group(0) @binding(6) var fadingOut: texture_2d<f32>;

struct Resolved {
  @location(0) shown: vec4f,
  @location(1) history: vec4f,
}

fn toDisplay(light: vec4f, unlit: f32) -> vec4f {
  let color = light.rgb / max(light.a, 1e-5);
  return vec4f(saturate(mix(toneMap(color), color, saturate(unlit / max(light.a, 1e-5)))), 1.0) * saturate(light.a);
}

fn displayAt(uv: vec2f, unlit: f32) -> vec4f {
  return toDisplay(textureSampleLevel(colorTexture, linearSampler, uv, 0.0), unlit);
}

// Pages composite encoded values, so the colour is encoded before alpha is multiplied back in.
fn present(picture: vec4f) -> vec4f {
  let color = saturate(picture.rgb / max(picture.a, 1e-5));
  return vec4f(select(encodeSrgb(color), color, TARGET_ENCODES), 1.0) * saturate(picture.a);
}

// A moving object's pixels are stored with a far negative alpha, so that any filtered read which
// touches one can tell, and leaves no ghost.
fn markStale(picture: vec4f) -> vec4f {
  return vec4f(picture.rgb, -8.0 * (1.0 + picture.a));
}

fn unmark(stored: vec4f) -> vec4f {
  return vec4f(stored.rgb, select(stored.a, stored.a / -8.0 - 1.0, stored.a < 0.0));
}

fn brightness(picture: vec4f) -> f32 {
  return sqrt(dot(picture.rgb, vec3f(0.3, 0.55, 0.15))) + picture.a;
}

// Catmull-Rom in five filtered taps. Plain bilinear reads would blur more with every frame.
fn sharpHistory(uv: vec2f) -> vec4f {
  let size = vec2f(textureDimensions(history));
  let centre = floor(uv * size - 0.5) + 0.5;
  let f = uv * size - centre;
  let before = f * (f * (1.0 - 0.5 * f) - 0.5);
  let after = f * f * (0.5 * f - 0.5);
  let inner = 1.0 - before - after;
  let middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
  let low = (centre - 1.0) / size;
  let high = (centre + 2.0) / size;
  let arms = vec4f(before, after) * inner.yxyx;
  let sum = textureSampleLevel(history, linearSampler, middle, 0.0) * inner.x * inner.y +
    textureSampleLevel(history, linearSampler, vec2f(low.x, middle.y), 0.0) * arms.x +
    textureSampleLevel(history, linearSampler, vec2f(middle.x, low.y), 0.0) * arms.y +
    textureSampleLevel(history, linearSampler, vec2f(high.x, middle.y), 0.0) * arms.z +
    textureSampleLevel(history, linearSampler, vec2f(middle.x, high.y), 0.0) * arms.w;
  return sum / (inner.x * inner.y + dot(arms, vec4f(1.0)));
}

@fragment
fn resolveMoving(screen: Screen) -> Resolved {
  let size = vec2f(textureDimensions(colorTexture));
  let texel = 1.0 / size;
  let mask = textureSampleLevel(maskTexture, linearSampler, screen.uv, 0.0);
  let centre = displayAt(screen.uv, mask.r);
  let upLeft = displayAt(screen.uv - texel, mask.r);
  let upRight = displayAt(screen.uv + vec2f(texel.x, -texel.y), mask.r);
  let downLeft = displayAt(screen.uv + vec2f(-texel.x, texel.y), mask.r);
  let downRight = displayAt(screen.uv + texel, mask.r);
  let lowest = min(centre, min(min(upLeft, upRight), min(downLeft, downRight)));
  let highest = max(centre, max(max(upLeft, upRight), max(downLeft, downRight)));
  if (highest.a <= 0.0) {
    return Resolved();
  }

  // An edge pixel follows the nearest surface beside it.
  var depth = 0.0;
  var moved = mask.g;
  for (var i = 0; i < 5; i++) {
    let offset = select(vec2i(i & 1, i >> 1u) * 2 - 1, vec2i(0), i == 4);
    let pixel = clamp(vec2i(screen.uv * size) + offset, vec2i(0), vec2i(size) - 1);
    depth = max(depth, textureLoad(depthTexture, pixel, 0).r);
    moved = max(moved, textureLoad(maskTexture, pixel, 0).g);
  }
  let clip = resolve.reprojection * vec4f((screen.uv - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
  let lastUv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
  let last = sharpHistory(lastUv);
  let usable = resolve.newShare < 1.0 && depth > 0.0 && moved == 0.0 && abs(last.a - 0.5) < 0.65 &&
    all(lastUv == saturate(lastUv));

  var picture = mix(clamp(last, lowest, highest), centre, resolve.newShare);
  if (!usable) {
    // Without history, blur along the edge (after Lottes's FXAA).
    let corners = vec4f(brightness(upLeft), brightness(upRight), brightness(downLeft), brightness(downRight));
    let edge = vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)));
    let reach = clamp(edge / (min(abs(edge.x), abs(edge.y)) + 0.15), vec2f(-5.0), vec2f(5.0)) * 0.3 * texel;
    let along = displayAt(screen.uv - reach, mask.r) + displayAt(screen.uv + reach, mask.r);
    picture = clamp(mix(centre, along / 2.0, 0.75), lowest, highest);
  }
  return Resolved(present(picture), select(picture, markStale(picture), moved > 0.0));
}

@fragment
fn resolveStill(screen: Screen) -> Resolved {
  let pixel = vec2i(screen.pixel.xy);
  let current = toDisplay(textureLoad(colorTexture, pixel, 0), textureLoad(maskTexture, pixel, 0).r);
  let average = mix(unmark(textureLoad(history, pixel, 0)), current, resolve.newShare);
  return Resolved(present(mix(unmark(textureLoad(fadingOut, pixel, 0)), average, resolve.fade)), average);
}
