#include "unjittered.wgsl"
#include "../common/page-tint.wgsl"
#include "../lighting/shade.wgsl"

// What lies behind glass: the picture so far, premultiplied, with mipmaps.
@group(3) @binding(10) var backdrop: texture_2d<f32>;

fn refractedBackdrop(s: Surface, v: vec3f, ior: f32, thickness: f32) -> vec4f {
  let exit = s.position + refract(-v, s.normal, 1.0 / ior) * thickness;
  // Glass as thin as air blurs nothing, however rough it is.
  let blur = s.roughness * saturate(ior * 2.0 - 2.0);
  let size = vec2f(textureDimensions(backdrop));
  let level = log2(size.x) * blur;
  let uv = uvOfPosition(exit) + view.jitter * vec2f(0.5, -0.5);
  // Four taps hide the coarse level's blocks.
  let reach = (exp2(level) - 1.0) * 0.35 / size;
  var sum = vec4f(0.0);
  for (var i = 0u; i < 4u; i++) {
    let corner = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0 - 1.0;
    sum += textureSampleLevel(backdrop, linearSampler, uv + corner * reach, max(level - 0.5, 0.0));
  }
  return sum / 4.0;
}

// Adds what shows through glass to its reflected light, and gives the result's coverage.
fn addTransmission(reflected: vec3f, s: Surface, lobes: Lobes, thickness: f32) -> vec4f {
  // An index of 0 is glTF's way to write infinity.
  let ior = select(iorFactor(), 1e3, iorFactor() < 1.0);
  var behind = refractedBackdrop(s, lobes.toViewer, ior, thickness);
  if (DISPERSION) {
    let spread = (ior - 1.0) * 0.025 * dispersionFactor();
    behind.r = refractedBackdrop(s, lobes.toViewer, max(ior - spread, 1.0), thickness).r;
    behind.b = refractedBackdrop(s, lobes.toViewer, ior + spread, thickness).b;
  }
  let passing = s.baseColor * transmittanceOver(thickness) * s.transmission * lobes.entering * lobes.underSheen * lobes.underClearcoat;
  let color = overPage(reflected + passing * behind.rgb, passing * (1.0 - behind.a));
  return vec4f(min(color.rgb, vec3f(BRIGHTEST)), max(color.a, saturate(maxOf(color.rgb))));
}

@fragment
fn shadeForward(in: Varyings, @builtin(front_facing) front: bool) -> Shaded {
  let vertex = beginFragment(in);
  let surface = readSurface(vertex, in.flags, front);
  let lobes = lobesOf(surface, toViewer(surface.position));
  let thickness = thicknessAt(vertex, in.scale);
  var color = vec4f(shade(surface, lobes, in.pixel.xy), 1.0);
  if (TRANSMISSION) {
    color = addTransmission(color.rgb, surface, lobes, thickness);
  }
  discardIfAbsent(vertex, surface.alpha);
  let opacity = select(1.0, saturate(surface.alpha), ALPHA_BLEND);
  return Shaded(color * opacity, vec4f(f32(surface.unlit), f32(isUnjittered(surface)), 0.0, 1.0) * opacity);
}
