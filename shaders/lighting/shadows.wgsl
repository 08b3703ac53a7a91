struct ShadowMap {
  viewProjection: mat4x4f,
  // The width of a texel in metres; in perspective, at distance 1.
  texel: f32,
  // The light has more maps: a wider one if it is directional, else the rest of a cube.
  hasMore: f32,
}

@group(3) @binding(7) var<storage> shadowMaps: array<ShadowMap>;
@group(3) @binding(8) var shadowDepths: texture_depth_2d_array;
@group(3) @binding(9) var shadowSampler: sampler_comparison;

const SHADOW_TAPS = 12u;
// In texels.
const PENUMBRA = 3.0;
// A surface that faces the light less than this is too dim to show a wrong shadow.
const LEAST_FACING = 0.2;

fn shadowMapOf(light: Light, position: vec3f) -> u32 {
  let first = u32(light.shadow) - 1u;
  if (light.directional > 0.0) {
    var index = first;
    for (; shadowMaps[index].hasMore > 0.0; index++) {
      let clip = shadowMaps[index].viewProjection * vec4f(position, 1.0);
      if (max(abs(clip.x), abs(clip.y)) <= 0.97) {
        break;
      }
    }
    return index;
  }
  if (light.coneScale > 0.0 && shadowMaps[first].hasMore == 0.0) {
    return first;
  }
  let away = position - light.position;
  let size = abs(away);
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  return first + axis * 2u + u32(away[axis] < 0.0);
}

fn shadowAt(light: Light, s: Surface, toLight: vec3f) -> f32 {
  if (light.shadow < 1.0) {
    return 1.0;
  }
  let index = shadowMapOf(light, s.position);
  let map = shadowMaps[index];
  let texel = map.texel * abs((map.viewProjection * vec4f(s.position, 1.0)).w);
  // A step off the surface, towards the light's side, clears the map's own staircase.
  let facing = dot(s.faceNormal, toLight);
  let side = select(1.0, -1.0, dot(s.normal, toLight) < 0.0 && facing < 0.0);
  let lift = s.faceNormal * side * texel * (2.0 - abs(facing));
  // A level of detail may lie inside the mesh that cast the shadow. Leaving it along the light moves no edge.
  let sunk = view.lodError * pixelSizeAt(s.position) / max(abs(facing), LEAST_FACING);
  let centre = map.viewProjection * vec4f(s.position + lift + toLight * (texel + sunk), 1.0);

  // The taps lie in the surface's plane, so a wide filter needs no larger bias.
  let plane = basisAround(s.faceNormal);
  let across = map.viewProjection * vec4f(plane[0] * texel * PENUMBRA, 0.0);
  let along = map.viewProjection * vec4f(plane[1] * texel * PENUMBRA, 0.0);
  var lit = 0.0;
  for (var i = 0u; i < SHADOW_TAPS; i++) {
    let angle = f32(i) * 2.39996;
    let clip = centre + (across * cos(angle) + along * sin(angle)) * sqrt((f32(i) + 0.5) / f32(SHADOW_TAPS));
    let at = clip.xyz / clip.w;
    lit += textureSampleCompareLevel(shadowDepths, shadowSampler, at.xy * vec2f(0.5, -0.5) + 0.5, index, max(at.z, 0.0));
  }
  return select(lit / f32(SHADOW_TAPS), 1.0, max(abs(centre.x), abs(centre.y)) > centre.w);
}
