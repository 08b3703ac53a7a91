#include "../common/fullscreen.wgsl"
#include "cap-surface.wgsl"
#include "layer-packing.wgsl"

@group(1) @binding(0) var crossings: texture_2d<f32>;

struct Cap {
  @builtin(frag_depth) depth: f32,
  @location(0) base: vec4u,
}

struct LayeredCap {
  @builtin(frag_depth) depth: f32,
  @location(0) base: vec4u,
  @location(1) layers: vec4u,
}

fn capAt(pixel: vec2f) -> LayeredCap {
  let sum = textureLoad(crossings, vec2i(pixel), 0);
  let clip = clipOfPixel(pixel) - view.jitter;
  let start = positionAt(clip, 0.0);
  let direction = view.forward + (view.shift + view.right * clip.x + view.up * clip.y) * (1.0 - view.orthographic);
  let uncut = uncutOf(start, direction);
  let onPlane = view.viewProjection * vec4f(positionAt(clip, max(uncut.entry, -1e9)), 1.0);
  if (sum.a < 0.5 || uncut.entry < 0.0 || uncut.entry >= uncut.exit || onPlane.z > onPlane.w) {
    discard;
  }
  let surface = capSurfaceOf(sum, uncut.normal);
  return LayeredCap(onPlane.z / onPlane.w, packBase(surface), packLayers(surface));
}

@fragment
fn writeCap(screen: Screen) -> Cap {
  let cap = capAt(screen.pixel.xy);
  return Cap(cap.depth, cap.base);
}

@fragment
fn writeLayeredCap(screen: Screen) -> LayeredCap {
  return capAt(screen.pixel.xy);
}
