#include "../shading/gbuffer-packing.wgsl"

// What tracing needs to know of a site beyond its position, normal and roughness.
struct Finish {
  faceNormal: vec3f,
  // The specular lobe's reflectance head on, and its share of all that is reflected.
  f0: f32,
  specularShare: f32,
  coated: bool,
  coatNormal: vec3f,
  coatRoughness: f32,
  // The distance between sites, and how far off the surface rays start, in metres.
  spacing: f32,
  lift: f32,
}

fn packFinish(finish: Finish) -> vec4u {
  return vec4u(
    packDirection(finish.faceNormal, 8u) | packField(finish.f0, 16u, 8u) | packField(finish.specularShare, 24u, 7u) |
      (u32(finish.coated) << 31u),
    packDirection(finish.coatNormal, 12u) | packField(finish.coatRoughness, 24u, 8u),
    bitcast<vec2u>(vec2f(finish.spacing, finish.lift)),
  );
}

fn finishAt(finishes: texture_2d<u32>, texel: vec2i) -> Finish {
  let words = textureLoad(finishes, clamp(texel, vec2i(0), vec2i(textureDimensions(finishes)) - 1), 0);
  return Finish(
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
