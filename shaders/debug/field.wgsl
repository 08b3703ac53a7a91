#include "../common/fullscreen.wgsl"
#include "../common/math.wgsl"
#include "../sdf/sample.wgsl"
#include "paint.wgsl"

@group(1) @binding(0) var<uniform> placement: SdfPlacement;
@group(1) @binding(1) var field: texture_3d<f32>;

struct ShadedAtDepth {
  @builtin(frag_depth) depth: f32,
  @location(0) color: vec4f,
  @location(1) mask: vec4f,
}

struct Ray {
  // On the near plane.
  start: vec3f,
  direction: vec3f,
}

fn rayThrough(pixel: vec2f) -> Ray {
  let clip = clipOfPixel(pixel) - view.jitter;
  let across = view.shift + view.right * clip.x + view.up * clip.y;
  let direction = view.forward + across * (1.0 - view.orthographic);
  return Ray(positionAt(clip, distanceOfDepth(1.0)), normalize(direction));
}

fn gridOf(point: vec3f) -> vec3f {
  return (placement.toGrid * vec4f(point, 1.0)).xyz;
}

fn fieldSize() -> vec3f {
  return vec3f(textureDimensions(field));
}

// In voxels. The outer half of the outermost voxels repeats their centres.
fn voxelsAt(grid: vec3f) -> f32 {
  return sdfBlend(field, clamp(grid, vec3f(0.0), fieldSize() - 1.0));
}

fn paintAt(position: vec3f, color: vec3f, opacity: f32) -> ShadedAtDepth {
  let clip = view.viewProjection * vec4f(position, 1.0);
  let shaded = paint(color, opacity, false);
  return ShadedAtDepth(clamp(clip.z / clip.w, 1e-20, 1.0), shaded.color, shaded.mask);
}
