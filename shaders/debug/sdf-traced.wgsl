#include "../common/section.wgsl"
#include "field.wgsl"

// Sphere tracing (Hart, 1996). Lengths are in voxels.

const MOST_STEPS = 256;
const CLOSE_ENOUGH = 0.02;
// Keeps a grazing ray moving. A step past the surface is taken back.
const SHORTEST_STEP = 0.1;
// This many steps or more are shown as the hottest.
const HOTTEST_STEPS = 48.0;

struct Trace {
  entersField: bool,
  hits: bool,
  // The ray starts inside the solid: at a section, or with the camera in it.
  isCut: bool,
  steps: i32,
  position: vec3f,
}

fn gridDirectionOf(direction: vec3f) -> vec3f {
  return (placement.toGrid * vec4f(direction * placement.voxelSize, 0.0)).xyz;
}

// Where the ray enters and leaves what the section has left of the field's box.
fn spanOf(ray: Ray) -> vec2f {
  let start = gridOf(ray.start);
  let direction = gridDirectionOf(ray.direction);
  let inverse = 1.0 / select(direction, vec3f(1e-9), abs(direction) < vec3f(1e-9));
  let toLow = (-0.5 - start) * inverse;
  let toHigh = (fieldSize() - 0.5 - start) * inverse;
  let uncut = uncutOf(ray.start, ray.direction * placement.voxelSize);
  let entry = max(maxOf(min(toLow, toHigh)), uncut.entry);
  return vec2f(max(entry, 0.0), min(minOf(max(toLow, toHigh)), uncut.exit));
}

fn trace(pixel: vec2f) -> Trace {
  let ray = rayThrough(pixel);
  let start = gridOf(ray.start);
  let direction = gridDirectionOf(ray.direction);
  let span = spanOf(ray);
  var result = Trace(span.x < span.y, false, false, 0, vec3f());
  var travel = span.x;
  // The last point outside the surface: how far along the ray, and how far from the surface.
  var before = vec2f(travel, 0.0);
  while (travel < span.y && result.steps < MOST_STEPS) {
    let away = voxelsAt(start + direction * travel);
    result.steps++;
    if (away < CLOSE_ENOUGH) {
      result.hits = true;
      result.isCut = result.steps == 1;
      travel = select(travel, mix(before.x, travel, before.y / (before.y - away)), away < 0.0);
      break;
    }
    before = vec2f(travel, away);
    travel += max(away, SHORTEST_STEP);
  }
  result.position = ray.start + ray.direction * min(travel, span.y) * placement.voxelSize;
  return result;
}

// How much of the sky the point sees, from how far the field stays below free space along the normal.
fn openness(grid: vec3f, normal: vec3f) -> f32 {
  var open = 0.0;
  for (var i = 1.0; i < 4.5; i += 1.0) {
    let reach = i * maxOf(fieldSize()) / 48.0;
    open += saturate(voxelsAt(grid + normal * reach) / reach) / 4.0;
  }
  return open;
}

// A soft shadow, from how narrowly a ray towards the light misses the surface.
fn visibility(grid: vec3f, toLight: vec3f) -> f32 {
  var visible = 1.0;
  var travel = 1.0;
  for (var i = 0; i < 24 && visible > 0.0; i++) {
    let point = grid + toLight * travel;
    if (any(point < vec3f(0.0)) || any(point > fieldSize() - 1.0)) { break; }
    let away = voxelsAt(point);
    visible = min(visible, 5.0 * away / travel);
    travel += max(away, 0.5);
  }
  return smoothstep(0.0, 1.0, visible);
}

@fragment
fn showSdfSurface(screen: Screen) -> ShadedAtDepth {
  let traced = trace(screen.pixel.xy);
  if (!traced.hits) {
    discard;
    return ShadedAtDepth();
  }
  let normal = sdfGradient(field, placement, traced.position);
  let toEye = toViewer(traced.position);
  let toLight = normalize(0.75 * normalize(view.up) - 0.5 * normalize(view.right) - 0.6 * view.forward);
  let grid = gridOf(traced.position);
  let gridNormal = gridDirectionOf(normal);
  let open = openness(grid, gridNormal);
  let direct = saturate(dot(normal, toLight)) * visibility(grid + 0.5 * gridNormal, gridDirectionOf(toLight));

  let clay = vec3f(0.33, 0.52, 0.8);
  let sky = mix(vec3f(0.17, 0.13, 0.12), vec3f(0.36, 0.4, 0.48), 0.5 + 0.5 * normal.y) * open * open;
  let highlight = 0.3 * pow(saturate(dot(normal, normalize(toLight + toEye))), 40.0);
  let rim = 0.22 * pow(1.0 - saturate(dot(normal, toEye)), 3.0) * open;
  let color = clay * (sky + vec3f(0.95, 0.86, 0.72) * direct + rim) + highlight * direct;
  return paintAt(traced.position, select(color, clay * 0.25, traced.isCut), 1.0);
}

@fragment
fn showSdfGradient(screen: Screen) -> ShadedAtDepth {
  let traced = trace(screen.pixel.xy);
  if (!traced.hits) {
    discard;
    return ShadedAtDepth();
  }
  let gradient = sdfGradient(field, placement, traced.position);
  return paintAt(traced.position, displayed(gradient * 0.5 + 0.5), 1.0);
}

// Brightens evenly from night blue through magenta and orange to pale yellow.
fn heatColor(heat: f32) -> vec3f {
  var stops = array(
    vec3f(0.04, 0.04, 0.2),
    vec3f(0.3, 0.1, 0.52),
    vec3f(0.76, 0.2, 0.46),
    vec3f(0.99, 0.55, 0.16),
    vec3f(1.0, 0.98, 0.7),
  );
  let along = saturate(heat) * 4.0;
  let stop = min(i32(along), 3);
  return mix(stops[stop], stops[stop + 1], along - f32(stop));
}

// Rays that miss are shown too, as those that graze the surface cost the most.
@fragment
fn showSdfSteps(screen: Screen) -> ShadedAtDepth {
  let traced = trace(screen.pixel.xy);
  if (!traced.entersField) {
    discard;
  }
  let heat = pow(f32(traced.steps - 1) / HOTTEST_STEPS, 0.75);
  return paintAt(traced.position, displayed(heatColor(heat)), 1.0);
}
