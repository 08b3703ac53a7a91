#include "resolve.wgsl"

// For a frame with no history.
fn resolveAt(uv: vec2f) -> Resolved {
  let mask = textureSampleLevel(maskTexture, pointSampler, uv, 0.0);
  let reach = alongEdgeAt(uv);
  let light = (lightAt(uv - reach) + lightAt(uv + reach)) / 2.0;
  let picture = toDisplay(light, mask.r);
  return Resolved(present(picture), select(picture, markStale(picture), mask.g > 0.0));
}
