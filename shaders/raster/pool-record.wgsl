#include "blend-entry.wgsl"
#include "gbuffer-packing.wgsl"
#include "pool.wgsl"
#include "unjittered.wgsl"
#include "../lighting/shade.wgsl"

@group(3) @binding(FIRST_BINDING + 4) var depthBehind: texture_2d<f32>;

// SHADES_AT_ONCE is for surfaces that the G-buffer's base target cannot describe.
@fragment
fn recordFragment(in: Varyings, @builtin(front_facing) front: bool) {
  let vertex = beginFragment(in);
  var surface = readSurface(vertex, in.flags, front);
  let tolerance = u32(clamp(ceil(log2(toleranceAt(in)) * TOLERANCE_STEPS), 0.0, 255.0));
  discardIfAbsent(vertex, surface.alpha);
  if (surface.alpha <= 0.0 || isHiddenBy(depthBehind, in.pixel)) {
    return;
  }
  let node = atomicAdd(&heads.count, 1u) + 1u;
  if (node >= arrayLength(&nodes)) {
    return;
  }
  let before = atomicExchange(&heads.last[headOf(vec2u(in.pixel.xy))], node);
  if (SHADES_AT_ONCE) {
    surface.emissive = shade(surface, lobesOf(surface, toViewer(surface.position)), in.pixel.xy);
  }
  surface.moving = isUnjittered(surface);
  let packed = packBase(surface);
  let link = before | select(0u, SHADED, SHADES_AT_ONCE) | (tolerance << TOLERANCE_SHIFT);
  nodes[node] = Node(vec2u(listEntryOf(in, saturate(surface.alpha)), link), array(packed.xy, packed.zw));
}
