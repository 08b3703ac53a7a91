#include "../common/section.wgsl"
#include "../gpu-scene/surface.wgsl"

// Beyond the cut, a ray leaves one more surface than it enters for each solid that it started in.
// Summing colours the same way leaves the colour of those solids.
fn crossingOf(baseColor: vec3f, front: bool) -> vec4f {
  // Few bits, so that half floats add them up exactly.
  return vec4f(round(sqrt(baseColor) * 64.0) / 64.0, 1.0) * select(1.0, -1.0, front);
}

// The face of a cut, from the sum of the crossings beyond it.
fn capSurfaceOf(crossings: vec4f, normal: vec3f) -> Surface {
  var surface = plainSurface();
  let root = saturate(crossings.rgb / crossings.a);
  // A little darker than the part, so that the cut reads as a cut.
  surface.baseColor = root * root * 0.7;
  surface.roughness = 0.8;
  surface.normal = normalize(normal);
  surface.faceNormal = surface.normal;
  surface.clearcoatNormal = surface.normal;
  return surface;
}
