#include "../common/fullscreen.wgsl"
#include "../common/view.wgsl"

// Inks the pixels that lie within a line's width of a step down in depth, or of a cap's rim. The line
// is on the near side, where it moves with its surface and coincides with any ribbon at that edge.

@group(1) @binding(0) var<uniform> ink: vec4f;
@group(1) @binding(1) var surfaces: texture_2d<f32>;
// The depth of those that get no lines.
@group(1) @binding(2) var plainSurfaces: texture_2d<f32>;
// As section-count.wgsl leaves them.
@group(1) @binding(3) var crossings: texture_2d<f32>;

const FAR = 1e18;
// A line fades in as its surface rises from the one behind, in line widths.
const RISE = vec2f(3.0, 5.0);
// The slope of the surface behind is taken over this many line widths, and counts up to this square.
const SPAN = 2.0;
const MOST_TILT = 7.0;
// How far from its plane a cap may seem to be, in pixels.
const CAP_TOLERANCE = 0.03;
const NO_CAP = 6u;

fn distanceIn(depths: texture_2d<f32>, pixel: vec2i) -> f32 {
  let depth = textureLoad(depths, clamp(pixel, vec2i(), vec2i(textureDimensions(depths)) - 1), 0).r;
  return select(distanceOfDepth(depth), FAR, depth == 0.0);
}

fn distanceAt(pixel: vec2i) -> f32 {
  return distanceIn(surfaces, pixel);
}

fn pointAt(pixel: vec2i, along: f32) -> vec3f {
  return positionAt(clipOfPixel(vec2f(pixel) + 0.5) - view.jitter, along);
}

fn capAt(pixel: vec2i, along: f32, pixelSize: f32) -> u32 {
  for (var i = 0u; i < u32(view.planeCount); i++) {
    let plane = view.planes[i];
    if (abs(dot(plane.xyz, pointAt(pixel, along)) - plane.w) < CAP_TOLERANCE * pixelSize * length(plane.xyz)) {
      return i;
    }
  }
  return NO_CAP;
}

// Tells apart the caps of solids that touch, if they differ in colour. It is 0 beside the caps.
fn solidAt(pixel: vec2i) -> f32 {
  let sum = textureLoad(crossings, min(pixel, vec2i(textureDimensions(crossings)) - 1), 0);
  return select(0.0, dot(sum, vec4f(1.0, 3.1, 9.7, 30.0)), sum.a > 0.5);
}

// Of two caps that meet, only one has the line.
fn isRim(pixel: vec2i, cap: u32, beyond: vec2i, capBeyond: u32) -> bool {
  return capBeyond > cap || (capBeyond == cap && solidAt(pixel) > 0.0 && solidAt(beyond) > solidAt(pixel));
}

// `run` has the distances of four pixels in a row, of which the third is `beyond`. Within a surface,
// however curved or grazing, the middle step is no longer than both of the others.
fn dropOf(run: vec4f, beyond: vec2i, direction: vec2i, pixelSize: f32) -> f32 {
  let steps = run.yzw - run.xyz;
  let gap = (steps.y - max(max(steps.x, steps.z), 0.0)) / (pixelSize * view.lineWidth);
  if (gap <= RISE.x) {
    return 0.0;
  }
  // Near a rough surface's outline each bump hides the next by a long way, but rises little from it.
  let stride = direction * i32(round(SPAN * view.lineWidth));
  let aside = vec2i(-stride.y, stride.x);
  let next = distanceAt(beyond + stride);
  let onward = max(abs(next - run.z), abs(distanceAt(beyond + 2 * stride) - next));
  // One side may cross the step itself.
  let sideways = min(abs(distanceAt(beyond + aside) - run.z), abs(distanceAt(beyond - aside) - run.z));
  let slope = vec2f(onward, sideways) / (pixelSize * length(vec2f(stride)));
  return smoothstep(RISE.x, RISE.y, gap / (1.0 + min(dot(slope, slope), MOST_TILT)));
}

fn inkAt(pixel: vec2i, along: f32, pixelSize: f32) -> Shaded {
  let cap = capAt(pixel, along, pixelSize);
  var found = 0.0;
  for (var i = 0; i < 8; i++) {
    let direction = vec2i(round(vec2f(cos(f32(i) * 0.7854), sin(f32(i) * 0.7854))));
    let stride = length(vec2f(direction));
    var run = vec4f(0.0, distanceAt(pixel - direction), along, distanceAt(pixel + direction));
    var beyond = pixel + direction;
    for (var left = view.lineWidth / stride; left > 0.0; left -= 1.0) {
      if (any(beyond < vec2i()) || any(beyond >= vec2i(view.size))) {
        break;
      }
      run = vec4f(run.yzw, distanceAt(beyond + direction));
      // What lies beyond a nearer surface is that one's to ink.
      if (dropOf(run.wzyx, beyond - direction, -direction, pixelSize) > 0.5) {
        break;
      }
      let endsCap = cap < NO_CAP && isRim(pixel, cap, beyond, capAt(beyond, run.z, pixelSize));
      found = max(found, select(dropOf(run, beyond, direction, pixelSize), 1.0, endsCap) * saturate(left));
      beyond += direction;
    }
  }
  let alpha = found * ink.a;
  return Shaded(vec4f(ink.rgb, 1.0) * alpha, vec4f(alpha));
}

@fragment
fn inkSolids(screen: Screen) -> Shaded {
  let pixel = vec2i(screen.pixel.xy);
  let along = distanceAt(pixel);
  let pixelSize = pixelSizeAt(pointAt(pixel, along));
  if (along == FAR || distanceIn(plainSurfaces, pixel) < along + pixelSize / 2.0) {
    return Shaded();
  }
  return inkAt(pixel, along, pixelSize);
}

struct ShadedWithDepth {
  @location(0) color: vec4f,
  @location(1) mask: vec4f,
  @builtin(frag_depth) depth: f32,
}

// It leaves a depth just before its surface, which is drawn later and would veil it.
@fragment
fn inkSeeThrough(screen: Screen) -> ShadedWithDepth {
  let pixel = vec2i(screen.pixel.xy);
  let along = distanceAt(pixel);
  let point = pointAt(pixel, along);
  var line: Shaded;
  if (along < FAR) {
    line = inkAt(pixel, along, pixelSizeAt(point));
  }
  if (line.color.a == 0.0) {
    discard;
  }
  let lift = select(-1.0, 1.0, line.color.a > 0.5 * ink.a) * pixelSizeAt(point);
  let clip = view.viewProjection * vec4f(point + toViewer(point) * lift, 1.0);
  return ShadedWithDepth(line.color, line.mask, saturate(clip.z / clip.w));
}
