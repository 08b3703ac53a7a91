#include "../../raster/cap-surface.wgsl"
#include "../hit.wgsl"
#include "../job.wgsl"

const MOST_CAP_CROSSINGS = 256u;

// The sum of a ray's crossings beyond the cut, as the rasteriser counts them.
fn crossingsBeyond(origin: vec3f, direction: vec3f, cut: f32) -> vec4f {
  var ray = Ray(origin, direction, vec2f(cut, FAR), BOTH_SIDES);
  var sum = vec4f(0.0);
  // Where two solids touch, one face of each lies at the same distance, and both count.
  for (var sides = 0u; sides < 2u; sides++) {
    ray.span.x = cut;
    ray.meets = select(FRONTS, BACKS, sides == 0u);
    for (var i = 0u; i < MOST_CAP_CROSSINGS; i++) {
      let found = intersectScene(ray, job.tlas);
      if (found.triangle == NONE) {
        break;
      }
      let face = faceAt(found);
      material = face.material;
      if (face.framed && (face.flags & (MASK_FLAG | BLEND_FLAG)) == 0u && !(TRANSMISSION && transmissionFactor() > 0.0)) {
        sum += crossingOf(baseColorFactor().rgb, dot(face.front, direction) < 0.0);
      }
      ray.span.x = found.distance * 1.000002;
    }
  }
  return sum;
}
