#include "../common/view.wgsl"

// Remembers the points where recent frames met something no wider than a pixel, and marks where
// those points are now.

struct Memory {
  now: u32,
  // Points from before this frame are forgotten.
  oldest: u32,
}

struct Point {
  position: vec3f,
  frame: u32,
}

struct Ring {
  written: atomic<u32>,
  points: array<Point>,
}

@group(1) @binding(0) var<uniform> memory: Memory;
@group(1) @binding(1) var<storage, read_write> ring: Ring;
// A depth's bits for each pixel. Positive floats sort as their bits do.
@group(1) @binding(2) var<storage, read_write> marks: array<atomic<u32>>;
@group(1) @binding(3) var depthTexture: texture_2d<f32>;
@group(1) @binding(4) var maskTexture: texture_2d<f32>;

// A step in depth of this many pixels' widths is more than a box's edge makes.
const STEP = 2.0;
const FAR = 1e30;

fn distanceAt(pixel: vec2i) -> f32 {
  let depth = textureLoad(depthTexture, clamp(pixel, vec2i(), vec2i(view.size) - 1), 0).r;
  return select(distanceOfDepth(depth), FAR, depth == 0.0);
}

@compute @workgroup_size(8, 8)
fn findThinParts(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2i(id.xy);
  let along = distanceAt(pixel);
  if (along == FAR || any(vec2f(pixel) >= view.size)) {
    return;
  }
  let position = positionAt(clipOfPixel(vec2f(pixel) + 0.5) - view.jitter, along);
  let beside = min(distanceAt(pixel - vec2i(1, 0)), distanceAt(pixel + vec2i(1, 0)));
  let aboveAndBelow = min(distanceAt(pixel - vec2i(0, 1)), distanceAt(pixel + vec2i(0, 1)));
  let standsOut = max(beside, aboveAndBelow) - along > STEP * pixelSizeAt(position);
  if (standsOut && textureLoad(maskTexture, pixel, 0).g == 0.0) {
    let place = atomicAdd(&ring.written, 1u) % arrayLength(&ring.points);
    ring.points[place] = Point(position, memory.now);
  }
}

@compute @workgroup_size(8, 8)
fn markThinParts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let point = ring.points[id.y * groups.x * 8u + id.x];
  let clip = view.viewProjection * vec4f(point.position, 1.0);
  if (point.frame < memory.oldest || clip.z <= 0.0 || clip.z > clip.w) {
    return;
  }
  let centre = uvOfPosition(point.position) * view.size;
  // A point that is now behind something must not keep that thing's history.
  let reach = dot(point.position - view.eye, view.forward) - STEP * pixelSizeAt(point.position);
  var farthest = 0.0;
  for (var i = 0; i < 4; i++) {
    farthest = max(farthest, distanceAt(vec2i(centre - 0.5) + vec2i(i & 1, i >> 1)));
  }
  if (farthest < reach) {
    return;
  }
  for (var i = 0; i < 9; i++) {
    let pixel = floor(centre) + vec2f(f32(i % 3 - 1), f32(i / 3 - 1));
    if (all(pixel >= vec2f()) && all(pixel < view.size)) {
      atomicMax(&marks[u32(pixel.y) * u32(view.size.x) + u32(pixel.x)], bitcast<u32>(clip.z / clip.w));
    }
  }
}
