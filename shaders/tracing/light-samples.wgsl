#include "luminance.wgsl"
#include "sampler.wgsl"
#include "sky.wgsl"

// A direction towards some light.
struct LightSample {
  direction: vec3f,
  distance: f32,
  // Exposed. For a punctual light, its illuminance over the chance that it was picked.
  light: vec3f,
  // By solid angle. 0 for a punctual light, which no other ray can find.
  density: f32,
}

const LIGHT_CANDIDATES = 8u;

// rgb: the exposed light from a direction. a: the density of `skySample` there.
fn skyLightAt(direction: vec3f) -> vec4f {
  var sky = skyAt(direction);
  if (SHARP_SKY) {
    sky = vec4f(environmentRadiance(direction, 0.0) * lighting.exposure, sky.a);
  }
  return sky;
}

fn skySample(even: vec2f) -> LightSample {
  let direction = sampleSky(even.x, vec2f(even.y, random()));
  let sky = skyLightAt(direction);
  return LightSample(direction, FAR, sky.rgb * f32(sky.a > 0.0), sky.a);
}

// One of a few lights, picked by its strength at the surface.
fn punctualSample(s: Surface) -> LightSample {
  let count = min(lighting.lightCount, LIGHT_CANDIDATES);
  let first = u32(random() * f32(lighting.lightCount));
  var sum = 0.0;
  var picked = 0u;
  for (var i = 0u; i < count; i++) {
    let index = (first + i * lighting.lightCount / count) % lighting.lightCount;
    let strength = luminanceOf(incidentFrom(lights[index], s.position).illuminance);
    sum += strength;
    picked = select(picked, index, random() * sum < strength);
  }
  let light = lights[picked];
  let incident = incidentFrom(light, s.position);
  let gain = sum * f32(lighting.lightCount) / (f32(max(count, 1u)) * max(luminanceOf(incident.illuminance), 1e-30));
  let lit = incident.illuminance * gain * shadowAt(light, s, incident.toLight) * lighting.exposure;
  return LightSample(incident.toLight, select(distance(light.position, s.position), FAR, light.directional > 0.0), lit, 0.0);
}
