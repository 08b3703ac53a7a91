#include "bsdf.wgsl"
#include "follow-ray.wgsl"
#include "light-samples.wgsl"

// The path tracer. trace.wgsl starts its paths at shading points, and camera.wgsl at the lens. Each gives:
//   REFRACTS: whether glass bends light. SHARP_SKY: whether the sky is read at its full resolution.
//   TRACED_SHADOWS: whether punctual lights are shaded by rays, and not by their shadow maps.
//   EMITTERS, `emitterSample` and `emitterDensity`, to aim at glowing surfaces.
//   MOST_BOUNCES, and SURVIVAL: a path goes on with this times the chance that it carries light.
//   `visitSurface` and `leaveScene`, which hear where a path has come to.

struct Path {
  // Its next ray.
  query: Query,
  throughput: vec3f,
  // Exposed.
  gathered: vec3f,
  bounces: u32,
  // Of the sample that the ray came from. 0 if no light was aimed at from there.
  density: f32,
  // How far the ray still shows what is behind the content, having only passed glass.
  clarity: f32,
  // Whether it last scattered from a matte lobe and, if so, whether glass has bent it since.
  afterMatte: bool,
  caustic: bool,
  // Whether it has been reflected, other than within glass.
  reflected: bool,
  // Whether glass has split its colours, so that it gathers only the one that its band lies in.
  dispersed: bool,
  // Whether any of its rays has met anything.
  obstructed: bool,
}

var<private> path: Path;

// Exposed. A rare path that carries more after a rough bounce would leave a speck.
const BRIGHTEST_BOUNCE = 24.0;
// After a matte bounce, surfaces are at least this rough. It blurs caustics, which few paths find.
const BOUNCE_ROUGHNESS = 0.3;
// Exposed. Only so much of the sky's light is focused by glass. The rest, like that of a punctual
// light, passes it unbent, so that shadow rays can find it.
const BRIGHTEST_CAUSTIC = 8.0;
// A punctual light's highlight on a smoother lobe would be smaller than any pixel.
const PUNCTUAL_ALPHA = 0.002;
// The sine of the lowest angle at which a ray skims its triangle.
const LOWEST_RAY = 0.04;

// A smooth or mapped normal takes light from below its triangle. Such a ray skims the triangle
// instead, which keeps facets from shadowing themselves and lets nothing leak through.
fn skimmed(direction: vec3f, normal: vec3f, faceNormal: vec3f) -> vec3f {
  let lowest = min(abs(dot(direction, normal)), LOWEST_RAY);
  return normalize(direction + faceNormal * max(lowest - dot(direction, faceNormal), 0.0));
}

fn rayFrom(arrival: Arrival, direction: vec3f, through: bool, reach: f32) -> Ray {
  let s = arrival.met.surface;
  let faceNormal = select(s.faceNormal, -s.faceNormal, through);
  let origin = s.position + faceNormal * arrival.clearance;
  let above = skimmed(direction, s.normal, faceNormal);
  let span = uncutSpan(origin, above);
  return Ray(origin, above, vec2f(span.x, min(span.y, reach)), BOTH_SIDES);
}

// Veach's power heuristic.
fn misWeight(density: f32, other: f32) -> f32 {
  return select(1.0 / (1.0 + square(min(other / density, 1e15))), 1.0, density == 0.0);
}

// The share of a sky's light that glass passes unbent.
fn unfocusedShareOf(sky: vec4f) -> f32 {
  return saturate(1.0 - BRIGHTEST_CAUSTIC / max(maxOf(sky.rgb), 1e-9)) * f32(sky.a > 0.0);
}

fn gather(light: vec3f) {
  let limit = select(BRIGHTEST, BRIGHTEST_BOUNCE, path.bounces > 1u && path.query.blur > 0.05);
  var kept = light * min(limit / max(maxOf(light), 1e-9), 1.0);
  if (REFRACTS && DISPERSION && path.dispersed) {
    kept *= 3.0 * vec3f(vec3f(round(path.query.band)) == vec3f(-1.0, 0.0, 1.0));
  }
  path.gathered += kept;
}

// There an unbent ray would bring light from angles that none can enter at.
fn isWithinGlass(met: Meeting) -> bool {
  return met.solid && !met.enters;
}

// A shadow ray, and what the path gains by each of `Arrival`'s two shares.
struct Connection {
  ray: Ray,
  purpose: u32,
  light: vec3f,
  unfocused: vec3f,
  // Of all connections that were offered, and of this one.
  offered: f32,
  strength: f32,
}

// Of the sky, an emitter and a punctual light, one gets the shadow ray: the brighter, the likelier.
fn offer(kept: ptr<function, Connection>, arrival: Arrival, purpose: u32, sample: LightSample, scattering: Scattering, share: f32) {
  let through = dot(sample.direction, arrival.met.surface.normal) < 0.0;
  var weight = path.throughput * share;
  var glassShare = 1.0;
  var unfocused = 1.0;
  if (purpose == TO_SKY) {
    unfocused = unfocusedShareOf(vec4f(sample.light, sample.density));
    glassShare = 1.0 - path.clarity;
  }
  if (purpose == TO_EMITTER) {
    unfocused = 0.0;
  } else {
    // An emitter's own light is read where the ray meets it.
    weight *= sample.light;
  }
  if (purpose != TO_PUNCTUAL) {
    weight /= max(sample.density, 1e-20);
  }
  // The surface before this glass has sent its own shadow ray through: to the sky only for its matte
  // lobes, since a glossy one finds that by itself.
  glassShare *= 1.0 - unfocused * f32(select(path.afterMatte, path.reflected, purpose == TO_PUNCTUAL));
  let behindGlass = select(scattering.matte, scattering.value - scattering.glass, purpose == TO_PUNCTUAL) * f32(!isWithinGlass(arrival.met));
  let light = (scattering.value - scattering.glass * (1.0 - glassShare)) * weight * misWeight(sample.density, scattering.density);
  if (purpose == TO_PUNCTUAL && !TRACED_SHADOWS) {
    gather(light);
    return;
  }
  let strength = sqrt(max(luminanceOf(light * select(vec3f(1.0), sample.light, purpose == TO_EMITTER)), 0.0));
  (*kept).offered += strength;
  if (random() * (*kept).offered < strength) {
    let ray = rayFrom(arrival, sample.direction, through, sample.distance * 1.0002);
    *kept = Connection(ray, purpose, light, behindGlass * weight * unfocused, (*kept).offered, strength);
  }
}

// Sends the path on in a sampled direction. Returns whether it survives.
fn turn(arrival: Arrival, sample: BsdfSample, scattering: Scattering, share: f32) -> bool {
  path.throughput *= scattering.value * share / max(scattering.density, 1e-20);
  path.density = scattering.density;
  let through = dot(sample.direction, arrival.met.surface.normal) < 0.0;
  let before = path.query;
  path.query.ray = rayFrom(arrival, sample.direction, through, FAR);
  path.query.fromCamera = false;
  path.query.cone = vec2f(before.cone.x + before.cone.y * arrival.found.distance, before.cone.y + 0.1 * square(sample.roughness));
  path.query.blur = max(before.blur, min(0.7 * sample.roughness - 0.05, BOUNCE_ROUGHNESS));
  path.clarity *= f32(sample.refracted);
  path.reflected |= !sample.refracted && !isWithinGlass(arrival.met);
  path.caustic = path.afterMatte && sample.refracted;
  path.afterMatte = sample.matte || path.caustic;
  if (arrival.met.solid && through) {
    media = mediaBeyond(arrival.met.enters);
  }
  let survival = min(maxOf(path.throughput) * SURVIVAL, 1.0);
  path.throughput /= max(survival, 1e-6);
  return path.bounces < MOST_BOUNCES && any(sample.direction != vec3f(0.0)) && random() < survival;
}

// Gathers what a surface gives off, offers its connections, and turns the path. Returns whether that goes on.
fn scatter(arrival: Arrival, connection: ptr<function, Connection>) -> bool {
  let met = arrival.met;
  let s = met.surface;
  let bsdf = bsdfOf(met);
  var emitted = s.emissive * met.lobes.underClearcoat * lighting.exposure;
  if (EMITTERS && maxOf(emitted) > 0.0) {
    let cosine = abs(dot(s.faceNormal, met.toViewer));
    emitted *= misWeight(path.density, emitterDensity(arrival.found, arrival.area, cosine));
  }
  // The share of all further bounces that the environment's light stands in for. At the last, that
  // keeps a furnace white.
  let standIn = max(visitSurface(arrival, bsdf), f32(path.bounces + 1u == MOST_BOUNCES));
  if (standIn > 0.0) {
    emitted += standIn * bsdf.albedo * environmentIrradiance(s.normal) * lighting.exposure;
  }
  gather(path.throughput * select(emitted, s.baseColor, s.unlit));
  path.bounces++;
  if (s.unlit || job.ground > 0u) {
    return false;
  }
  path.clarity *= clarityOf(bsdf.glassRoughness);

  // The lights and then the BSDF share one loop, and so one copy of the BSDF's code.
  let towardsLight = evenPair();
  let sample = sampleBsdf(bsdf, evenPair());
  var scattering: Scattering;
  for (var purpose = TO_EMITTER; ; purpose--) {
    var light = LightSample(sample.direction, FAR, vec3f(0.0), 0.0);
    if (purpose == TO_SKY && job.skyRays > 0.0) {
      light = skySample(towardsLight);
    } else if (purpose == TO_PUNCTUAL && (GLOBAL_LIGHTS || RANGED_LIGHTS)) {
      light = punctualSample(s);
    } else if (purpose == TO_EMITTER && EMITTERS) {
      light = emitterSample(s.position, towardsLight);
    }
    if (purpose != PATH_RAY && maxOf(light.light) <= 0.0) {
      continue;
    }
    scattering = scatteringTowards(bsdf, light.direction, PUNCTUAL_ALPHA * f32(purpose == TO_PUNCTUAL));
    if (purpose == PATH_RAY) {
      break;
    }
    offer(connection, arrival, purpose, light, scattering, select(1.0 - standIn, 1.0, purpose == TO_PUNCTUAL));
  }
  return turn(arrival, sample, scattering, 1.0 - standIn);
}

// What the sky gives a path that has left the scene.
fn skyLightOfPath() -> vec3f {
  let sky = skyLightAt(path.query.ray.direction);
  let focused = 1.0 - unfocusedShareOf(sky) * f32(path.caustic);
  return path.throughput * sky.rgb * focused * misWeight(path.density, sky.a);
}

// Follows the path's next ray, and then the shadow ray from where that ends. Returns whether it goes on.
fn extendPath() -> bool {
  var query = path.query;
  query.chance = evenPair().x;
  var connection: Connection;
  var goesOn = false;
  loop {
    var arrival = followRay(query);
    let escaped = arrival.found.triangle == NONE;
    if (query.purpose != PATH_RAY) {
      var light = connection.light * arrival.passing + connection.unfocused * (arrival.unbent - arrival.passing);
      if (EMITTERS && query.purpose == TO_EMITTER) {
        let met = arrival.met;
        light *= met.surface.emissive * met.lobes.underClearcoat * met.coverage * lighting.exposure;
      }
      gather(light * connection.offered / connection.strength);
      break;
    }
    path.obstructed |= arrival.obstructed;
    path.throughput *= arrival.passing;
    if (escaped) {
      leaveScene(arrival);
      break;
    }
    if (maxOf(arrival.passing) <= 0.0) {
      // It has crossed too much. Nothing was met, so the count alone says that it was stopped.
      path.bounces++;
      break;
    }
    if (REFRACTS && TRANSMISSION) {
      path.throughput *= transmittanceIn(media.x, arrival.found.distance);
    }
    path.dispersed |= DISPERSION && arrival.met.solid && dispersionFactor() > 0.0;
    goesOn = scatter(arrival, &connection);
    if (connection.strength <= 0.0) {
      break;
    }
    query = path.query;
    query.ray = connection.ray;
    query.purpose = connection.purpose;
  }
  return goesOn;
}
