#include "../raster/gbuffer-packing.wgsl"

// What tracing needs to know of a point beyond its position, normal and roughness.
struct PointMaterial {
  faceNormal: vec3f,
  // The specular lobe's reflectance head on, and its share of all that is reflected.
  f0: f32,
  specularShare: f32,
  coated: bool,
  coatNormal: vec3f,
  coatRoughness: f32,
  // The distance between points, and how far off the surface rays start, in metres.
  spacing: f32,
  lift: f32,
}

fn packPointMaterial(pointMaterial: PointMaterial) -> vec4u {
  return vec4u(
    packDirection(pointMaterial.faceNormal, 8u) | packField(pointMaterial.f0, 16u, 8u) | packField(pointMaterial.specularShare, 24u, 7u) |
      (u32(pointMaterial.coated) << 31u),
    packDirection(pointMaterial.coatNormal, 12u) | packField(pointMaterial.coatRoughness, 24u, 8u),
    bitcast<vec2u>(vec2f(pointMaterial.spacing, pointMaterial.lift)),
  );
}

fn pointMaterialAt(pointMaterials: texture_2d<u32>, texel: vec2i) -> PointMaterial {
  let words = textureLoad(pointMaterials, clamp(texel, vec2i(0), vec2i(textureDimensions(pointMaterials)) - 1), 0);
  return PointMaterial(
    unpackDirection(words.x, 8u),
    unpackField(words.x, 16u, 8u),
    unpackField(words.x, 24u, 7u),
    (words.x >> 31u) != 0u,
    unpackDirection(words.y, 12u),
    unpackField(words.y, 24u, 8u),
    bitcast<f32>(words.z),
    bitcast<f32>(words.w),
  );
}
