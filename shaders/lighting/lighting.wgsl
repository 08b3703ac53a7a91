#include "../common/math.wgsl"
#include "../common/view.wgsl"

// The light in a scene: its environment, and its punctual lights.

struct Lighting {
  // Radiance from ambient and hemisphere lights, by channel: dot(row, vec4f(normal, 1)).
  fill: mat3x4f,
  environmentTurn: vec2f,
  environmentScale: f32,
  roughestLevel: f32,
  exposure: f32,
  // Lights without a range come first; the rest are found through the bins.
  globalCount: u32,
  binWords: u32,
  binStart: f32,
  binDepth: f32,
  lightCount: u32,
}

struct Light {
  position: vec3f,
  inverseRangeSquared: f32,
  color: vec3f,
  // Its first shadow map, counted from 1; 0 if it has none.
  shadow: f32,
  direction: vec3f,
  directional: f32,
  coneScale: f32,
  coneOffset: f32,
}

@group(3) @binding(0) var<uniform> lighting: Lighting;
@group(3) @binding(1) var linearSampler: sampler;
@group(3) @binding(2) var radianceCube: texture_cube<f32>;
@group(3) @binding(3) var irradianceCube: texture_cube<f32>;
@group(3) @binding(4) var dfgLut: texture_2d<f32>;
@group(3) @binding(5) var<storage> lights: array<Light>;
@group(3) @binding(6) var<storage> lightBins: array<u32>;

fn environmentDirection(direction: vec3f) -> vec3f {
  let turn = lighting.environmentTurn;
  return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn fillLight(direction: vec3f) -> vec3f {
  return vec4f(direction, 1.0) * lighting.fill;
}

fn environmentRadiance(direction: vec3f, roughness: f32) -> vec3f {
  let level = roughness * (2.0 - roughness) * lighting.roughestLevel;
  let texel = textureSampleLevel(radianceCube, linearSampler, environmentDirection(direction), level);
  return texel.rgb * lighting.environmentScale + fillLight(direction);
}

// Divided by pi: the radiance of a white matte surface.
fn environmentIrradiance(normal: vec3f) -> vec3f {
  let texel = textureSampleLevel(irradianceCube, linearSampler, environmentDirection(normal), 0.0);
  return texel.rgb * lighting.environmentScale + fillLight(normal);
}

struct Incident {
  toLight: vec3f,
  illuminance: vec3f,
}

// The falloffs that KHR_lights_punctual recommends.
fn incidentFrom(light: Light, position: vec3f) -> Incident {
  let offset = light.position - position;
  let distance2 = max(dot(offset, offset), 1e-12);
  let toLight = offset * inverseSqrt(distance2);
  let window = saturate(1.0 - square(distance2 * light.inverseRangeSquared));
  let cone = square(saturate(dot(light.direction, -toLight) * light.coneScale + light.coneOffset));
  let directional = light.directional > 0.0;
  return Incident(
    select(toLight, -light.direction, directional),
    light.color * select(window * cone / distance2, 1.0, directional),
  );
}
