#include "gbuffer-packing.wgsl"

// The G-buffer's layer target, in bits:
//   x  clearcoat normal 24, clearcoat 8
//   y  dielectric F0 24 (square root), specular weight 8
//   z  clearcoat roughness 8, anisotropy 8, its angle 14, which layer w holds 2
//   w  sheen, iridescence or diffuse transmission

const SHEEN_LAYER = 1u;
const IRIDESCENCE_LAYER = 2u;
const DIFFUSE_TRANSMISSION_LAYER = 3u;
// Nanometres.
const THICKEST_FILM = 4000.0;

fn packLayers(s: Surface) -> vec4u {
  var kind = 0u;
  var extra = 0u;
  if (maxOf(s.sheenColor) > 0.0) {
    kind = SHEEN_LAYER;
    extra = packColor(s.sheenColor, 8u) | packField(s.sheenRoughness, 24u, 8u);
  } else if (s.iridescence > 0.0) {
    kind = IRIDESCENCE_LAYER;
    extra = packField(s.iridescence, 0u, 8u) | packField(s.iridescenceThickness / THICKEST_FILM, 8u, 13u) |
      packField((s.iridescenceIor - 1.0) / 4.0, 21u, 11u);
  } else if (s.diffuseTransmission > 0.0) {
    kind = DIFFUSE_TRANSMISSION_LAYER;
    extra = packColor(s.diffuseTransmissionColor, 8u) | packField(s.diffuseTransmission, 24u, 8u);
  }
  // The angle is measured in the basis of the normal as it will be read back.
  let direction = s.anisotropyDirection * basisAround(unpackDirection(packDirection(s.normal, 12u), 12u));
  let turns = atan2(direction.y, direction.x + 1e-6) / (2.0 * PI) + 0.5;
  return vec4u(
    packDirection(s.clearcoatNormal, 12u) | packField(s.clearcoat, 24u, 8u),
    packColor(s.dielectricF0, 8u) | packField(s.specularWeight, 24u, 8u),
    packField(s.clearcoatRoughness, 0u, 8u) | packField(s.anisotropy, 8u, 8u) | packField(turns, 16u, 14u) |
      (kind << 30u),
    extra,
  );
}

fn unpackLayers(base: Surface, layers: vec4u) -> Surface {
  var s = base;
  s.clearcoatNormal = unpackDirection(layers.x, 12u);
  s.clearcoat = unpackField(layers.x, 24u, 8u);
  s.dielectricF0 = unpackColor(layers.y, 8u);
  s.specularWeight = unpackField(layers.y, 24u, 8u);
  s.clearcoatRoughness = unpackField(layers.z, 0u, 8u);
  s.anisotropy = unpackField(layers.z, 8u, 8u);
  let angle = (unpackField(layers.z, 16u, 14u) - 0.5) * 2.0 * PI;
  s.anisotropyDirection = basisAround(s.normal) * vec3f(cos(angle), sin(angle), 0.0);
  let kind = layers.z >> 30u;
  if (kind == SHEEN_LAYER) {
    s.sheenColor = unpackColor(layers.w, 8u);
    s.sheenRoughness = unpackField(layers.w, 24u, 8u);
  } else if (kind == IRIDESCENCE_LAYER) {
    s.iridescence = unpackField(layers.w, 0u, 8u);
    s.iridescenceThickness = unpackField(layers.w, 8u, 13u) * THICKEST_FILM;
    s.iridescenceIor = unpackField(layers.w, 21u, 11u) * 4.0 + 1.0;
  } else if (kind == DIFFUSE_TRANSMISSION_LAYER) {
    s.diffuseTransmissionColor = unpackColor(layers.w, 8u);
    s.diffuseTransmission = unpackField(layers.w, 24u, 8u);
  }
  return s;
}
