#include "field.wgsl"

// Isolines across the field's longest side.
const ISOLINES = 32.0;

// Pale at the surface, deepening to blue inside and through orange to red outside. `share` is the
// distance as a share of the field's longest side.
fn divergingColor(share: f32) -> vec3f {
  let inward = 1.0 - exp(share * 22.0);
  let inside = mix(vec3f(0.52, 0.8, 1.0), vec3f(0.06, 0.26, 0.72), inward);
  let warm = mix(vec3f(1.0, 0.89, 0.68), vec3f(0.98, 0.56, 0.2), 1.0 - exp(share * -14.0));
  let outside = mix(warm, vec3f(0.72, 0.16, 0.17), smoothstep(0.04, 0.42, share));
  return select(outside, inside, share < 0.0);
}

fn lineCover(pixelsAway: f32, width: f32) -> f32 {
  return saturate(width / 2.0 + 0.5 - pixelsAway);
}

// At a wall between two solids the field touches zero without crossing it.
fn isNextToOutside(grid: vec3f, right: vec3f, down: vec3f) -> bool {
  let beside = max(voxelsAt(grid + right), voxelsAt(grid - right));
  return max(beside, max(voxelsAt(grid + down), voxelsAt(grid - down))) > 0.0;
}

@fragment
fn showSdfSlice(screen: Screen) -> ShadedAtDepth {
  let ray = rayThrough(screen.pixel.xy);
  let travel = (view.planes[0].w - dot(view.planes[0].xyz, ray.start)) / dot(view.planes[0].xyz, ray.direction);
  let position = ray.start + ray.direction * travel;
  let grid = gridOf(position);
  let share = sdfDistance(field, placement, position) / (placement.voxelSize * maxOf(fieldSize()));
  let perPixel = max(length(vec2f(dpdx(share), dpdy(share))), 1e-9);
  // The slack keeps a plane on the very face of the box from flickering.
  let toBorder = fieldSize() / 2.0 + 0.01 - abs(grid - (fieldSize() - 1.0) / 2.0);
  let right = dpdx(grid);
  let down = dpdy(grid);
  let borderPixels = minOf(toBorder / max(abs(right) + abs(down), vec3f(1e-6)));
  if (!(travel > 0.0 && borderPixels >= 0.0)) {
    discard;
  }

  let lineWidth = max(view.size.y / 500.0, 1.0);
  let spacing = 1.0 / (ISOLINES * perPixel);
  let toIsoline = abs(fract(share * ISOLINES + 0.5) - 0.5) * spacing;
  // Isolines fade before they crowd into a shimmer.
  let isoline = lineCover(toIsoline, lineWidth) * smoothstep(2.0, 5.0, spacing);
  var zeroLine = lineCover(abs(share) / perPixel, 2.0 * lineWidth);
  if (zeroLine > 0.0 && !isNextToOutside(grid, 2.0 * lineWidth * right, 2.0 * lineWidth * down)) {
    zeroLine = 0.0;
  }
  var color = divergingColor(share) * (1.0 - 0.28 * max(isoline, lineCover(borderPixels, 2.0 * lineWidth)));
  color = mix(color, vec3f(0.05, 0.07, 0.14), zeroLine);
  // The inside caps the cut. The outside lets the model's far half show through.
  let opacity = select(max(0.8, zeroLine), 1.0, share < 0.0);
  // Depth is reversed, and the plane must win against faces that lie in it.
  return paintAt(position - ray.direction * placement.voxelSize * 0.01, displayed(color), opacity);
}
