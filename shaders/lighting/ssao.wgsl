#include "blocks.wgsl"
#include "point-grid.wgsl"
#include "shading-points.wgsl"

// Horizon-based occlusion (Bavoil and Sainz, 2008). Each point of a 3 x 3 square looks in other
// directions and the blur averages exactly one such square, so no noise is left to filter in time.

@group(2) @binding(1) var written: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(2) var unblurred: texture_2d<u32>;

const DIRECTIONS = 4;
const STEPS = 4;
// As a share of the picture's height.
const WIDEST_SEARCH = 0.2;
// A sine. Lower horizons come from facets and from rounding.
const LOWEST_HORIZON = 0.08;

// The sine of the highest horizon along a line on the screen.
fn horizonAlong(s: Surface, start: vec2f, line: vec2f, reach: f32, phase: f32) -> f32 {
  var horizon = 0.0;
  for (var i = 0; i < STEPS; i++) {
    let pixel = floor(start + line * square((f32(i) + phase) / f32(STEPS)) + normalize(line) * 1.5);
    let inside = clamp(pixel, vec2f(0.0), view.size - 1.0);
    let depth = depthAt(vec2i(inside));
    let jitter = select(view.jitter, vec2f(0.0), s.moving);
    let offset = (positionAt(clipOfPixel(inside + 0.5) - jitter, distanceOfDepth(depth)) - s.position) / reach;
    let distance2 = dot(offset, offset);
    let rise = min(dot(offset, s.faceNormal), dot(offset, s.normal)) - 0.5 * pixelSizeAt(s.position) / reach;
    let sine = rise * inverseSqrt(distance2 + 1e-8) * saturate(1.5 - 1.5 * distance2);
    horizon = max(horizon, select(0.0, sine, depth > 0.0));
  }
  return saturate((horizon - LOWEST_HORIZON) / (1.0 - LOWEST_HORIZON));
}

@compute @workgroup_size(8, 8)
fn findHorizons(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOfBlock(vec2i(id.xy), grid.stride);
  var point = vec4u(0u);
  if (depthAt(pixel) > 0.0) {
    let s = baseSurfaceAt(pixel);
    let pixelSize = pixelSizeAt(s.position);
    let radius = clamp(grid.reach / pixelSize, 4.0, WIDEST_SEARCH * view.size.y + 4.0);
    let cell = id.x % 3u + id.y % 3u * 3u;
    var hidden = 0.0;
    for (var i = 0; i < DIRECTIONS; i++) {
      let angle = (f32(i) + f32(cell) / 9.0) * 2.0 * PI / f32(DIRECTIONS);
      let phase = fract((f32(cell * 4u % 9u) + 0.5) / 9.0 + f32(i) * 0.382);
      let line = vec2f(cos(angle), sin(angle)) * radius;
      let horizon = horizonAlong(s, vec2f(pixel) + 0.5, line, radius * pixelSize * 1.5, phase);
      // The cosine-weighted share is the square. Half way to the sine makes up for what is off screen.
      hidden += horizon * (0.5 + 0.5 * horizon);
    }
    point = packPoint(s.position, s.normal, 1.0 - hidden / f32(DIRECTIONS));
  }
  if (all(id.xy < textureDimensions(written))) {
    textureStore(written, id.xy, point);
  }
}

@compute @workgroup_size(8, 8)
fn blurHorizons(@builtin(global_invocation_id) id: vec3u) {
  let centre = pointAt(unblurred, vec2i(id.xy));
  var point = vec4u(0u);
  if (centre.present) {
    let spacing = pixelSizeAt(centre.position) * f32(grid.stride) * 2.0;
    var sum = vec2f(0.0);
    for (var i = 0; i < 9; i++) {
      let other = pointAt(unblurred, vec2i(id.xy) + vec2i(i % 3, i / 3) - 1);
      let weight = flatness(other.position - centre.position, centre.normal, spacing) *
        saturate(dot(other.normal, centre.normal) + 0.2);
      sum += vec2f(other.value, 1.0) * select(0.0, weight, other.present);
    }
    point = packPoint(centre.position, centre.normal, sum.x / sum.y);
  }
  if (all(id.xy < textureDimensions(written))) {
    textureStore(written, id.xy, point);
  }
}
