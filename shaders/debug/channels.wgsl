#include "../raster/fragment.wgsl"
#include "paint.wgsl"

// Colours show as they were authored. Any other value v shows as the byte 255 v.

struct ContentBox {
  center: vec3f,
  halfSize: vec3f,
}

@group(3) @binding(0) var<uniform> contentBox: ContentBox;

fn surfaceOf(in: Varyings, front: bool) -> Surface {
  let vertex = beginFragment(in);
  let surface = readSurface(vertex, in.flags, front);
  discardIfAbsent(vertex, surface.alpha);
  return surface;
}

fn paintOn(surface: Surface, color: vec3f) -> Shaded {
  return paint(color, select(1.0, saturate(surface.alpha), ALPHA_BLEND), surface.moving);
}

@fragment
fn showBaseColor(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  return paintOn(surface, surface.baseColor);
}

@fragment
fn showNormal(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  return paintOn(surface, displayed(surface.normal * 0.5 + 0.5));
}

@fragment
fn showRoughness(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  return paintOn(surface, displayed(vec3f(surface.roughness)));
}

@fragment
fn showMetallic(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  return paintOn(surface, displayed(vec3f(surface.metallic)));
}

@fragment
fn showOcclusion(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  return paintOn(surface, displayed(vec3f(surface.occlusion)));
}

// Light brighter than white is dimmed as a whole, which keeps its hue.
@fragment
fn showEmissive(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  return paintOn(surface, surface.emissive / max(maxOf(surface.emissive), 1.0));
}

// From white at the content's nearest corner to black at its farthest.
@fragment
fn showDepth(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let surface = surfaceOf(in, front);
  let reach = max(dot(contentBox.halfSize, abs(view.forward)), 1e-3 * maxOf(contentBox.halfSize));
  let beyondCenter = dot(surface.position - contentBox.center, view.forward) / max(reach, 1e-30);
  return paintOn(surface, displayed(vec3f(0.5 - 0.5 * beyondCenter)));
}

// Coordinates beyond 0 to 1 repeat, as a texture would.
@fragment
fn showUv(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let uv = fromVaryings(in).uv0;
  return paintOn(surfaceOf(in, front), displayed(vec3f(select(fract(uv), uv, uv == saturate(uv)), 0.0)));
}
