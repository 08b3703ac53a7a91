#include "hit.wgsl"

// The solids that a path is within, innermost first, as their materials' records plus one.
var<private> media: vec4u;

// Of a medium. The material that was selected stays so.
fn indexOf(medium: u32) -> f32 {
  let selected = material;
  material = max(medium, 1u) - 1u;
  // An index of 0 is glTF's way to write infinity.
  let ior = select(iorFactor(), 1e3, iorFactor() < 1.0);
  material = selected;
  return select(ior, 1.0, medium == 0u);
}

fn transmittanceIn(medium: u32, distance: f32) -> vec3f {
  let selected = material;
  material = max(medium, 1u) - 1u;
  let transmittance = transmittanceOver(distance);
  material = selected;
  return select(transmittance, vec3f(1.0), medium == 0u);
}

// The media beyond a face of the selected material. A solid may have faces of several materials, so
// one that was not entered is taken for the innermost.
fn mediaBeyond(enters: bool) -> vec4u {
  let own = material + 1u;
  if (enters) {
    return vec4u(own, media.xyz);
  }
  if (media.x != own && media.y == own) {
    return vec4u(media.xzw, 0u);
  }
  if (media.x != own && media.z == own) {
    return vec4u(media.xyw, 0u);
  }
  return vec4u(media.yzw, 0u);
}

// The index beyond a face of the selected material, over that before it. `band` runs from -1.5 in
// the red to 1.5 in the blue.
fn relativeIndex(enters: bool, band: f32) -> f32 {
  let own = material + 1u;
  let before = select(own, media.x, enters || media.x != 0u);
  let beyond = mediaBeyond(enters).x;
  var indices = vec2f(indexOf(before), indexOf(beyond));
  if (DISPERSION) {
    // KHR_materials_dispersion's spread.
    let spread = 0.025 * dispersionFactor() * band * vec2f(vec2u(before, beyond) == vec2u(own));
    indices = max(indices + (indices - 1.0) * spread, vec2f(1.0));
  }
  return indices.y / indices.x;
}
