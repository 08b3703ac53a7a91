#include "../passes/resolve.wgsl"

// Resolves a moving frame by blending it with the last picture, moved to where its surfaces now are.

struct Motion {
  // From this frame's clip space to the last one's.
  reprojection: mat4x4f,
  // How far the frame was shifted, in pixels.
  jitter: vec2f,
}

@group(2) @binding(0) var<uniform> motion: Motion;
// For each pixel of the frame, the depth of a thin part nearby, or 0. See thin-parts.wgsl.
@group(2) @binding(1) var<storage> thinDepths: array<f32>;

// Of the Gaussian that spreads a sample over the pixels around it.
const SHARPNESS = 6.0;
// How the frame's share in the picture grows with each pixel of motion, and how far.
const SHARE_PER_SLIDE = 0.25;
const SHARE_PER_SPEED = 0.08;
const MOST_SHARE = 0.6;
const MOST_THIN_SHARE = 0.3;
// A sample of a wire is all or nothing, so more of them are averaged.
const THIN_PATIENCE = 0.6;
// A highlight's peak falls between the samples of most frames.
const PEAK_ROOM = 0.5;
// The history filter's negative lobes keep a wire narrow, so some of them are kept.
const OVERSHOOT = 0.1;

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

fn displayAt(uv: vec2f, unlit: f32) -> vec4f {
  return toDisplay(lightAt(uv), unlit);
}

// What the frame shows in the three by three pixels about a point.
struct Neighbourhood {
  filtered: vec4f,
  lowest: vec4f,
  highest: vec4f,
  nearestDepth: f32,
  // Of the surfaces. An empty background looks the same wherever it has moved.
  farthestDepth: f32,
}

fn neighbourhoodOf(uv: vec2f, unlit: f32) -> Neighbourhood {
  var around = Neighbourhood(vec4f(), vec4f(1.0), vec4f(), 0.0, 1.0);
  var total = 0.0;
  let point = uv / resolve.texel;
  for (var y = -1.0; y <= 1.0; y += 1.0) {
    for (var x = -1.0; x <= 1.0; x += 1.0) {
      let centre = floor(point) + vec2f(x, y) + 0.5;
      let tap = centre * resolve.texel;
      let color = toDisplay(textureSampleLevel(colorTexture, pointSampler, tap, 0.0), unlit);
      let away = centre - motion.jitter - point;
      let weight = exp(-SHARPNESS * dot(away, away));
      around.filtered += color * weight;
      total += weight;
      around.lowest = min(around.lowest, color);
      around.highest = max(around.highest, color);
      let depth = textureSampleLevel(depthTexture, pointSampler, tap, 0.0).r;
      around.nearestDepth = max(around.nearestDepth, depth);
      around.farthestDepth = min(around.farthestDepth, select(1.0, depth, color.a > 0.0));
    }
  }
  around.filtered /= total;
  return around;
}

fn smoothedAlongEdge(uv: vec2f, unlit: f32) -> vec4f {
  let reach = alongEdgeAt(uv);
  return mix(displayAt(uv, unlit), (displayAt(uv - reach, unlit) + displayAt(uv + reach, unlit)) / 2.0, 0.75);
}

fn lastUvOf(uv: vec2f, depth: f32) -> vec2f {
  let clip = motion.reprojection * vec4f((uv - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
  return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

fn resolveMoving(uv: vec2f) -> Resolved {
  let before = textureSampleLevel(maskTexture, linearSampler, uv - resolve.texel * 0.5, 0.0);
  let after = textureSampleLevel(maskTexture, linearSampler, uv + resolve.texel * 0.5, 0.0);
  let moved = before.g + after.g > 0.0;
  let unlit = textureSampleLevel(maskTexture, linearSampler, uv, 0.0).r;
  let around = neighbourhoodOf(uv, unlit);
  let pixel = vec2u(uv / resolve.texel);
  let thinDepth = thinDepths[pixel.y * textureDimensions(depthTexture).x + pixel.x];
  if (around.highest.a <= 0.0 && thinDepth == 0.0) {
    return Resolved();
  }

  // An edge pixel follows the nearest surface beside it.
  let depth = max(around.nearestDepth, thinDepth);
  let lastUv = lastUvOf(uv, depth);
  let last = sharpHistory(lastUv);
  // What lies behind it slides by, and would be smeared as far as the history reaches back.
  let slide = length((lastUvOf(uv, min(around.farthestDepth, depth)) - lastUv) / resolve.texel);
  let haste = slide * SHARE_PER_SLIDE + length((uv - lastUv) / resolve.texel) * SHARE_PER_SPEED;
  var picture: vec4f;
  if (depth == 0.0 || moved || abs(last.a - 0.5) > 1.0 || any(lastUv != saturate(lastUv))) {
    picture = clamp(smoothedAlongEdge(uv, unlit), around.lowest, around.highest);
  } else if (thinDepth > 0.0) {
    // This frame's samples may have missed the part, so they set no bounds on its history.
    let share = max(resolve.newShare, min(haste, MOST_THIN_SHARE)) * THIN_PATIENCE;
    picture = mix(clamp(last, vec4f(-OVERSHOOT), vec4f(1.0 + OVERSHOOT)), around.filtered, share);
  } else {
    let share = max(resolve.newShare, min(haste, MOST_SHARE));
    let peak = min(mix(around.lowest, around.highest, 1.0 + PEAK_ROOM), vec4f(around.highest.a));
    picture = mix(clamp(last, around.lowest, peak), around.filtered, share);
  }
  return Resolved(present(picture), select(picture, markStale(picture), moved));
}
