#include "math.wgsl"

// Light and opacity, for a surface that reflects some light and lets a share of the page through.
// One alpha can only dim the page evenly, so the tint is painted on, as if over a light grey.
fn overPage(light: vec3f, page: vec3f) -> vec4f {
  return vec4f(light + (page - minOf(page)) * 0.4, 1.0 - minOf(page));
}
