#include "../raster/gbuffer-packing.wgsl"

// Occlusion is worked out at shading points: one point of a surface for each small block of pixels.

struct ShadingPoint {
  position: vec3f,
  normal: vec3f,
  // The visibility while the view moves, and the roughness at rest.
  value: f32,
  present: bool,
}

fn packPoint(position: vec3f, normal: vec3f, value: f32) -> vec4u {
  // No normal packs to zero but by rounding, which leaves zero to mean that there is no point.
  return vec4u(bitcast<vec3u>(position), max(packDirection(normal, 12u), 1u) | packField(value, 24u, 8u));
}

fn unpackPoint(words: vec4u) -> ShadingPoint {
  return ShadingPoint(bitcast<vec3f>(words.xyz), unpackDirection(words.w, 12u), unpackField(words.w, 24u, 8u), words.w != 0u);
}

fn pointAt(points: texture_2d<u32>, texel: vec2i) -> ShadingPoint {
  let inside = clamp(texel, vec2i(0), vec2i(textureDimensions(points)) - 1);
  var point = unpackPoint(textureLoad(points, inside, 0));
  point.present &= all(inside == texel);
  return point;
}

// Near 1 if `offset` lies in the plane. It never reaches 0, so the best of poor matches still wins.
fn flatness(offset: vec3f, normal: vec3f, spacing: f32) -> f32 {
  let steps = offset / spacing;
  let apart = square(dot(steps, normal) * 1.5) + dot(steps, steps) / 200.0;
  return 1.0 / square(1.0 + min(apart, 1e3));
}

fn alignment(cosine: f32) -> f32 {
  return square(square(square(saturate(cosine))));
}

// How well a point stands for a place on a surface, with about 1 for one beside it.
fn likenessOf(point: ShadingPoint, position: vec3f, normal: vec3f, faceNormal: vec3f, spacing: f32) -> f32 {
  return flatness(point.position - position, faceNormal, spacing) * (alignment(dot(point.normal, normal)) + 0.01);
}
