#include "../common/view.wgsl"
#include "../raster/motion-reading.wgsl"
#include "tone-mapping.wgsl"
#include "thin-layer.wgsl"

// Keeps the samples in which recent frames met something thin as coloured points in space, and
// draws them where they now are. Each follows its own depth, so wires that cross do not smear.

struct Memory {
  now: u32,
  // How many frames are worth remembering, this one included.
  frames: u32,
}

struct Point {
  position: vec3f,
  // Square roots of the colour, and in the last byte whether the part was one pixel wide.
  look: u32,
}

struct PastFrame {
  // Its dot product with a position is the size that a pixel had there.
  pixelSize: vec4f,
  firstPoint: u32,
}

// Both arrays have a power of two for a length, so the counters may wrap.
struct Ring {
  written: atomic<u32>,
  frames: array<PastFrame, FRAME_SLOTS>,
  points: array<Point>,
}

struct Marks {
  // How many frames the layer is made of. With none, it is not used.
  frames: u32,
  pixels: array<atomic<u32>>,
}

struct Sums {
  redAndGreen: atomic<u32>,
  blueAndCoverage: atomic<u32>,
  // All the coverage that was offered, which may be more than 16 bits hold.
  offered: atomic<u32>,
}

@group(1) @binding(0) var<uniform> memory: Memory;
@group(1) @binding(1) var<storage, read_write> ring: Ring;
@group(1) @binding(2) var<storage, read_write> marks: Marks;
@group(1) @binding(3) var<storage, read_write> sums: array<Sums>;
@group(1) @binding(4) var depthTexture: texture_2d<f32>;
@group(1) @binding(5) var maskTexture: texture_2d<f32>;
@group(1) @binding(6) var colorTexture: texture_2d<f32>;
// Blank in a frame without any.
@group(1) @binding(7) var motionVectors: texture_2d<u32>;

const FRAME_SLOTS = 32u;
// A step in depth of this many pixels' widths is more than a box's edge makes.
const STEP = 2.0;
const FAR = 1e30;
// A part that is sometimes one pixel wide is never wider than two.
const WIDE = 3;
// Where a ring holds fewer, the picture is too dense with thin parts to gain by the layer.
const LEAST_FRAMES = 3u;

fn distanceAt(pixel: vec2i) -> f32 {
  let depth = textureLoad(depthTexture, clamp(pixel, vec2i(), vec2i(view.size) - 1), 0).r;
  return select(distanceOfDepth(depth), FAR, depth == 0.0);
}

// How many more pixels a surface covers before something farther shows. Nearer things may cross it.
fn reachOf(pixel: vec2i, direction: vec2i, along: f32, margin: f32) -> i32 {
  var reach = 0;
  for (var i = 1; i <= WIDE && reach + 1 < WIDE; i++) {
    let behind = distanceAt(pixel + direction * i) - along;
    if (behind > margin) {
      return reach;
    }
    reach += i32(behind > -margin);
  }
  return WIDE;
}

fn widthOf(pixel: vec2i, axis: vec2i, along: f32, margin: f32) -> i32 {
  let oneSide = 1 + reachOf(pixel, axis, along, margin);
  if (oneSide >= WIDE) {
    return WIDE;
  }
  return oneSide + reachOf(pixel, -axis, along, margin);
}

// Whether a surface is one pixel wide here, and not merely at the tip of a corner.
fn standsAlone(pixel: vec2i, axis: vec2i, along: f32, margin: f32) -> bool {
  var alone = min(distanceAt(pixel - axis), distanceAt(pixel + axis)) - along > margin;
  for (var i = -2; i <= 2 && alone; i++) {
    let next = pixel + axis.yx * i;
    alone = abs(distanceAt(next) - along) > margin || widthOf(next, axis, along, margin) < WIDE;
  }
  return alone;
}

// Returns whether the pixel's sample is of a thin part.
fn rememberSample(pixel: vec2i) -> bool {
  let along = distanceAt(pixel);
  if (along == FAR) {
    return false;
  }
  let position = positionAt(clipOfPixel(vec2f(pixel) + 0.5) - view.jitter, along);
  let margin = STEP * pixelSizeAt(position);
  let width = min(widthOf(pixel, vec2i(1, 0), along, margin), widthOf(pixel, vec2i(0, 1), along, margin));
  if (width >= WIDE) {
    return false;
  }
  let mask = textureLoad(maskTexture, pixel, 0);
  // A remembered point stays where it is, so it cannot stand for something that moves.
  let motion = motionVectorAt(motionVectors, (vec2f(pixel) + 0.5) / view.size);
  if (mask.g > 0.0 || any(motion != vec2f())) {
    return false;
  }
  let color = toDisplay(textureLoad(colorTexture, pixel, 0), mask.r).rgb;
  let isLone = standsAlone(pixel, vec2i(1, 0), along, margin) || standsAlone(pixel, vec2i(0, 1), along, margin);
  let place = atomicAdd(&ring.written, 1u) % arrayLength(&ring.points);
  ring.points[place] = Point(position, pack4x8unorm(vec4f(sqrt(color), f32(isLone))));
  return true;
}

@compute @workgroup_size(8, 8)
fn findThinParts(@builtin(global_invocation_id) id: vec3u) {
  if (any(vec2f(id.xy) >= view.size)) {
    return;
  }
  let index = id.y * u32(view.size.x) + id.x;
  let mark = select(0u, THIN_SAMPLE, rememberSample(vec2i(id.xy)));
  // Few pixels have anything to clear.
  if ((atomicLoad(&marks.pixels[index]) | mark) != 0u) {
    atomicStore(&marks.pixels[index], mark);
    atomicStore(&sums[index].redAndGreen, 0u);
    atomicStore(&sums[index].blueAndCoverage, 0u);
    atomicStore(&sums[index].offered, 0u);
  }
  if (index == 0u) {
    let onePixel = 2.0 * length(view.up) / view.size.y;
    let distance = vec4f(view.forward, -dot(view.forward, view.eye));
    ring.frames[memory.now % FRAME_SLOTS].pixelSize = onePixel * mix(distance, vec4f(0.0, 0.0, 0.0, 1.0), view.orthographic);
  }
}

// How many points the frames up to this age have left.
fn pointsSince(age: u32, written: u32) -> u32 {
  return written - ring.frames[(memory.now - age) % FRAME_SLOTS].firstPoint;
}

// The frames of which the ring still has every point.
fn wholeFrames(written: u32) -> u32 {
  var count = memory.frames;
  while (count > 0u && pointsSince(count - 1u, written) > arrayLength(&ring.points)) {
    count--;
  }
  return select(0u, count, count >= min(memory.frames, LEAST_FRAMES));
}

fn isHidden(position: vec3f, corner: vec2i) -> bool {
  var farthest = 0.0;
  for (var i = 0; i < 4; i++) {
    farthest = max(farthest, distanceAt(corner + vec2i(i & 1, i >> 1)));
  }
  return farthest < dot(position - view.eye, view.forward) - STEP * pixelSizeAt(position);
}

fn drawPoint(point: Point, age: u32, frames: f32) {
  let clip = view.viewProjection * vec4f(point.position, 1.0);
  if (clip.z <= 0.0 || clip.z > clip.w || any(abs(clip.xy) > vec2f(2.0 * clip.w))) {
    return;
  }
  let centre = uvOfPosition(point.position) * view.size;
  if (isHidden(point.position, vec2i(floor(centre - 0.5)))) {
    return;
  }
  let look = unpack4x8unorm(point.look);
  let sizeThen = dot(ring.frames[(memory.now - age) % FRAME_SLOTS].pixelSize, vec4f(point.position, 1.0));
  let growth = min(sizeThen / pixelSizeAt(point.position), 2.0);
  let share = shareOfLatest(f32(age + 1u), frames) - shareOfLatest(f32(age), frames);
  let amount = vec4f(look.rgb * look.rgb, 1.0) * share * growth * growth * FULL_SUM;
  for (var i = 0; i < 9; i++) {
    let pixel = floor(centre) + vec2f(f32(i % 3 - 1), f32(i / 3 - 1));
    let tent = saturate(1.0 - abs(pixel + 0.5 - centre));
    let isTouched = tent.x * tent.y > 0.0;
    // The blend reads a sample for all of its neighbours, so they must all know of the newest.
    if ((isTouched || age == 0u) && all(pixel >= vec2f()) && all(pixel < view.size)) {
      let index = u32(pixel.y) * u32(view.size.x) + u32(pixel.x);
      atomicOr(&marks.pixels[index], (u32(isTouched) << age) | select(0u, IN_LAYER, look.a > 0.0));
      let part = vec4u(round(amount * tent.x * tent.y));
      // A fence seen from its end piles many wires on one pixel.
      if (atomicAdd(&sums[index].offered, part.a) + part.a <= 0xffffu) {
        atomicAdd(&sums[index].redAndGreen, part.r | (part.g << 16u));
        atomicAdd(&sums[index].blueAndCoverage, part.b | (part.a << 16u));
      }
    }
  }
}

// One thread for each place in the ring, the newest first.
@compute @workgroup_size(8, 8)
fn drawThinParts(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) inTile: u32,
) {
  let rank = (tile.y * tiles.x + tile.x) * 64u + inTile;
  let written = atomicLoad(&ring.written);
  let frames = wholeFrames(written);
  if (rank == 0u) {
    marks.frames = frames;
    ring.frames[(memory.now + 1u) % FRAME_SLOTS].firstPoint = written;
  }
  if (frames == 0u || rank >= pointsSince(frames - 1u, written)) {
    return;
  }
  var age = 0u;
  while (rank >= pointsSince(age, written)) {
    age++;
  }
  drawPoint(ring.points[(written - 1u - rank) % arrayLength(&ring.points)], age, f32(frames));
}
