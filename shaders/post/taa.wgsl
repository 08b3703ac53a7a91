#include "../raster/motion-reading.wgsl"
#include "resolve.wgsl"
#include "thin-layer.wgsl"

// Resolves a moving frame by blending it with the last picture, moved to where its surfaces now are.

struct Motion {
  // From this frame's clip space to the last one's.
  reprojection: mat4x4f,
  // How far the frame was shifted, in pixels.
  jitter: vec2f,
  // 1 if the frame has motion vectors.
  hasVectors: f32,
}

// As in thin-parts.wgsl.
struct Marks {
  frames: u32,
  pixels: array<u32>,
}

@group(2) @binding(0) var<uniform> motion: Motion;
@group(2) @binding(1) var<storage> thinMarks: Marks;
@group(2) @binding(2) var<storage> thinSums: array<array<u32, 3>>;
@group(2) @binding(3) var motionVectors: texture_2d<u32>;
@group(2) @binding(4) var lastMotionVectors: texture_2d<u32>;

// Of the Gaussian that spreads a sample over the pixels around it.
const SHARPNESS = vec2f(6.0, 2.5);
// How the frame's share in the picture grows with each pixel of motion, and how far.
const SHARE_PER_SLIDE = 1.0;
const SHARE_PER_SPEED = 0.15;
const MOST_SHARE = 0.7;
// A highlight's peak falls between the samples of most frames.
const PEAK_ROOM = 0.5;
// How many frames may have missed a part before the one frame that met it.
const DOUBT = 2.0;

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

fn keepWithin(color: vec4f, lowest: vec4f, highest: vec4f) -> vec4f {
  let kept = min(max(straighten(color), lowest), highest);
  return vec4f(kept.rgb, 1.0) * kept.a;
}

fn indexOf(pixel: vec2f) -> u32 {
  let size = textureDimensions(depthTexture);
  let within = min(vec2u(max(pixel, vec2f())), size - 1u);
  return within.y * size.x + within.x;
}

// A part that has just come out from behind something has samples in the latest frames alone. So
// has a rare glimpse of something far thinner, which must not flash: the fewer, the less they count.
fn framesInSight(ages: u32) -> f32 {
  let span = f32(firstLeadingBit(ages) + 1u);
  let hits = f32(countOneBits(ages));
  return span + DOUBT * (span + 1.0 - hits) / hits;
}

fn thinLayerOf(pixel: vec2f) -> vec4f {
  let index = indexOf(pixel);
  let ages = thinMarks.pixels[index] & AGES;
  if (ages == 0u) {
    return vec4f();
  }
  let words = vec2u(thinSums[index][0], thinSums[index][1]).xxyy;
  let sum = vec4f((words >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu));
  return sum / max(FULL_SUM * shareOfLatest(framesInSight(ages), f32(thinMarks.frames)), sum.a);
}

// Bilinear, since the frame may be smaller than the picture.
fn thinLayerAt(uv: vec2f) -> vec4f {
  let point = uv / resolve.texel;
  var layer = vec4f();
  for (var i = 0; i < 4; i++) {
    let centre = floor(point - 0.5) + vec2f(f32(i & 1), f32(i >> 1)) + 0.5;
    let tent = 1.0 - abs(centre - point);
    layer += thinLayerOf(centre) * tent.x * tent.y;
  }
  return layer;
}

// What the frame shows in the three by three pixels about a point.
struct Neighbourhood {
  filtered: vec4f,
  // A wider filter, for a frame that has less history to smooth it.
  blurred: vec4f,
  // With straight alpha, so that at an outline they still rule out darker colours.
  lowest: vec4f,
  highest: vec4f,
  nearestDepth: f32,
  // Of the surfaces. An empty background looks the same wherever it has moved.
  farthestDepth: f32,
}

// With `behindThin`, as if the thin parts were not there.
fn neighbourhoodOf(uv: vec2f, unlit: f32, behindThin: bool) -> Neighbourhood {
  var around = Neighbourhood(vec4f(), vec4f(), vec4f(1.0), vec4f(), 0.0, 1.0);
  var total = vec2f();
  let point = uv / resolve.texel;
  for (var y = -1.0; y <= 1.0; y += 1.0) {
    for (var x = -1.0; x <= 1.0; x += 1.0) {
      let centre = floor(point) + vec2f(x, y) + 0.5;
      if (behindThin && (thinMarks.pixels[indexOf(centre)] & THIN_SAMPLE) != 0u) {
        continue;
      }
      let tap = centre * resolve.texel;
      let color = toDisplay(textureSampleLevel(colorTexture, pointSampler, tap, 0.0), unlit);
      let away = centre - motion.jitter - point;
      let weight = exp(-SHARPNESS * dot(away, away));
      around.filtered += color * weight.x;
      around.blurred += color * weight.y;
      total += weight;
      let straight = straighten(color);
      around.lowest = min(around.lowest, select(vec4f(1.0, 1.0, 1.0, 0.0), straight, color.a > 0.0));
      around.highest = max(around.highest, straight);
      let depth = textureSampleLevel(depthTexture, pointSampler, tap, 0.0).r;
      around.nearestDepth = max(around.nearestDepth, depth);
      around.farthestDepth = min(around.farthestDepth, select(1.0, depth, color.a > 0.0));
    }
  }
  if (total.y == 0.0) {
    let color = displayAt(uv, unlit);
    return Neighbourhood(color, color, straighten(color), straighten(color), 0.0, 0.0);
  }
  around.filtered /= total.x;
  around.blurred /= total.y;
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

// What moving objects do to a pixel's history.
struct ObjectMotion {
  // Of the nearest surface around the pixel, in UVs.
  vector: vec2f,
  // In pixels: how fast other surfaces there pass by, and how fast one has just left.
  slide: f32,
  uncovering: f32,
}

fn objectMotionAt(uv: vec2f, lastUv: vec2f) -> ObjectMotion {
  var found: ObjectMotion;
  var nearest = 0.0;
  var lowest = vec2f(1.0);
  var highest = vec2f(-1.0);
  var before = vec2f();
  for (var i = 0; i < 9; i++) {
    let offset = vec2f(f32(i % 3 - 1), f32(i / 3 - 1)) * resolve.texel;
    let depth = textureSampleLevel(depthTexture, pointSampler, uv + offset, 0.0).r;
    let vector = motionVectorAt(motionVectors, uv + offset);
    found.vector = select(found.vector, vector, depth > nearest);
    nearest = max(nearest, depth);
    lowest = select(lowest, min(lowest, vector), depth > 0.0);
    highest = select(highest, max(highest, vector), depth > 0.0);
    before = max(before, abs(motionVectorAt(lastMotionVectors, lastUv + offset)));
  }
  found.slide = length(max(highest - lowest, vec2f()) / resolve.texel);
  found.uncovering = select(0.0, length(before / resolve.texel), all(found.vector == vec2f()));
  return found;
}

fn resolveAt(uv: vec2f) -> Resolved {
  let before = textureSampleLevel(maskTexture, linearSampler, uv - resolve.texel * 0.5, 0.0);
  let after = textureSampleLevel(maskTexture, linearSampler, uv + resolve.texel * 0.5, 0.0);
  let moved = before.g + after.g > 0.0;
  let unlit = textureSampleLevel(maskTexture, linearSampler, uv, 0.0).r;
  let layered = (thinMarks.pixels[indexOf(uv / resolve.texel)] & IN_LAYER) != 0u;
  let around = neighbourhoodOf(uv, unlit, layered);
  if (around.highest.a <= 0.0 && !layered) {
    return Resolved();
  }

  // An edge pixel follows the nearest surface beside it.
  let depth = around.nearestDepth;
  let byCamera = lastUvOf(uv, depth);
  var object: ObjectMotion;
  if (motion.hasVectors > 0.0) {
    object = objectMotionAt(uv, byCamera);
  }
  let lastUv = byCamera + object.vector;
  let last = sharpHistory(lastUv);
  var picture = around.filtered;
  if (depth > 0.0 && !moved && abs(last.a - 0.5) <= 1.0 && all(lastUv == saturate(lastUv))) {
    // What lies behind it slides by, and would be smeared as far as the history reaches back.
    let slide = length((lastUvOf(uv, min(around.farthestDepth, depth)) - byCamera) / resolve.texel) + object.slide;
    let haste = slide * SHARE_PER_SLIDE + length((uv - lastUv) / resolve.texel) * SHARE_PER_SPEED;
    // Any motion softens an outline. Within it, a highlight needs all the history that it can keep.
    let isOutline = around.lowest.a < around.highest.a;
    let wanted = select(max(resolve.newShare, haste), resolve.newShare + haste, isOutline);
    // Where an object has just left, the history shows that object.
    let share = max(min(wanted, MOST_SHARE), saturate(object.uncovering));
    let hurry = saturate(haste / MOST_SHARE);
    let room = select(PEAK_ROOM * (1.0 - hurry), 0.0, layered);
    let peak = vec4f(saturate(mix(around.lowest, around.highest, 1.0 + room).rgb), around.highest.a);
    picture = mix(keepWithin(last, around.lowest, peak), mix(picture, around.blurred, hurry), share);
  } else if (!layered) {
    picture = keepWithin(smoothedAlongEdge(uv, unlit), around.lowest, around.highest);
  }
  if (layered) {
    let thin = thinLayerAt(uv);
    picture = thin + picture * (1.0 - thin.a);
  }
  return Resolved(present(picture), select(picture, markStale(picture), moved));
}
