#include "../raster/gbuffer-reading.wgsl"
#include "../lighting/blocks.wgsl"
#include "point-material.wgsl"
#include "../lighting/point-grid.wgsl"
#include "../lighting/shading-points.wgsl"

@group(2) @binding(1) var points: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(2) var pointMaterials: texture_storage_2d<rgba32uint, write>;

// Copies from the G-buffer what tracing needs, since the G-buffer lasts for one frame only.
@compute @workgroup_size(8, 8)
fn placePoints(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOfBlock(vec2i(id.xy), grid.stride);
  var s = baseSurfaceAt(pixel);
  s.clearcoatNormal = s.normal;
  if (LAYERS) {
    s = withLayers(s, pixel);
  }
  // Transparent surfaces are drawn over the opaque ones' depth, into a cleared target.
  let isAbsent = select(depthAt(pixel) == 0.0, all(textureLoad(gbufferBase, pixel, 0) == vec4u()), TRANSPARENT);
  if (isAbsent || s.unlit || any(id.xy >= textureDimensions(points))) {
    return;
  }
  let f0 = mix(maxOf(s.dielectricF0), maxOf(s.baseColor), s.metallic);
  let specular = f0 + 0.04;
  let diffuse = maxOf(s.baseColor) * (1.0 - s.metallic) + maxOf(s.sheenColor) * 0.2;
  let pixelSize = pixelSizeAt(s.position);
  // Clear of the rasteriser's rounding, and of the position's own.
  let lift = 0.4 * pixelSize + 2e-6 * (maxOf(abs(s.position)) + maxOf(abs(view.eye)));
  let roughness = mix(s.roughness, 1.0, 0.4 * square(s.anisotropy));
  textureStore(points, id.xy, packPoint(s.position, s.normal, roughness));
  textureStore(pointMaterials, id.xy, packPointMaterial(PointMaterial(
    s.faceNormal,
    f0,
    specular / (specular + diffuse),
    s.clearcoat > 0.0,
    s.clearcoatNormal,
    s.clearcoatRoughness,
    pixelSize * f32(grid.stride),
    lift,
  )));
}
