#include "job.wgsl"
#include "meeting.wgsl"
#include "sightline.wgsl"

// Takes a ray past all that does not turn it: cut-outs, blended surfaces, panes, and faces that the
// camera looks through.

// A path's ray ends at a surface that is picked by chance. The others are shadow rays, which go on to
// their light for as long as any of it gets through.
const PATH_RAY = 0u;
const TO_SKY = 1u;
const TO_PUNCTUAL = 2u;
const TO_EMITTER = 3u;

// A camera's ray is reflected by a pane at least this often, as the reflection may be the brighter.
const LEAST_REFLECTION_CHANCE = 0.25;
// Exposed. A surface that glows so brightly is taken for a light's bulb, and does not shade it.
const BULB_RADIANCE = 0.5;

struct Query {
  ray: Ray,
  purpose: u32,
  // It is the first of a path from the camera, which does not see the backs of single-sided faces.
  fromCamera: bool,
  // The ray's width at its origin, and how much that grows with each metre.
  cone: vec2f,
  // As for `meetingWith`.
  blur: f32,
  band: f32,
  // From 0 to 1. It decides where a path's ray ends.
  chance: f32,
}

struct Arrival {
  found: Intersection,
  met: Meeting,
  // Clear of the surface by this much, a ray cannot meet it again by rounding.
  clearance: f32,
  // The triangle's.
  area: f32,
  // What the way leaves of the light, and for a shadow ray, what it would if no glass bent it.
  passing: vec3f,
  unbent: vec3f,
  // Whether the ray met anything at all, and whether chance decided where it ended.
  obstructed: bool,
  byChance: bool,
}

fn clearanceAt(face: Face, point: vec3f, distance: f32) -> f32 {
  let rows = face.rows;
  return 4e-6 * (2.0 * maxOf(abs(point)) + maxOf(abs(vec3f(rows[0].w, rows[1].w, rows[2].w))) + distance);
}

// There is one call of the traversal and one of the material function, since a compiler copies them.
fn followRay(query: Query) -> Arrival {
  var arrival: Arrival;
  arrival.passing = vec3f(1.0);
  arrival.unbent = vec3f(1.0);
  var ray = query.ray;
  var chance = query.chance;
  // A turn may instead follow the sightline of the face that the ray has met.
  var sightline = Ray();
  var sighting = false;
  for (var crossings = 0u; crossings <= MOST_CROSSINGS;) {
    var next = ray;
    if (sighting) {
      next = sightline;
    }
    let found = intersectScene(next, job.tlas);
    var lookedThrough = sighting && found.triangle == NONE;
    if (!sighting) {
      arrival.found = found;
    }
    if (arrival.found.triangle == NONE) {
      return arrival;
    }
    let distance = arrival.found.distance;
    let face = faceAt(arrival.found);
    let point = ray.origin + ray.direction * distance;
    arrival.obstructed = true;
    arrival.clearance = clearanceAt(face, point, distance);
    arrival.area = areaOf(face);
    material = face.material;
    // The ground's shadow is kept from one view to the next.
    let seesThrough = job.ground == 0u && !query.fromCamera && !(REFRACTS && isSolidGlass());
    sighting = !sighting && seesThrough && mayBeLookedThrough(face, point);
    if (sighting) {
      sightline = sightlineFrom(point + face.front * (arrival.clearance + distance * DECAL_LIFT * f32(SEE_THROUGH)));
      continue;
    }

    let before = ray.span.x;
    ray.span.x = distance * 1.00001;
    crossings++;
    let isBack = dot(face.front, ray.direction) > 0.0 && (face.flags & DOUBLE_SIDED_FLAG) == 0u;
    let mayGlow = maxOf(emissiveFactor()) > 0.0;
    if ((query.fromCamera && isBack) || (job.ground > 0u && !face.framed) || (lookedThrough && !mayGlow)) {
      continue;
    }
    let isOpaque = (face.flags & (MASK_FLAG | BLEND_FLAG)) == 0u && !(TRANSMISSION && transmissionFactor() > 0.0);
    if (query.purpose != PATH_RAY && isOpaque && !lookedThrough && !(mayGlow && query.purpose != TO_SKY)) {
      break;
    }

    let hit = hitAt(face, ray.direction, query.cone.x + query.cone.y * distance);
    var met = meetingWith(hit, face, ray.direction, query.blur, query.band);
    let glow = maxOf(met.surface.emissive) * lighting.exposure;
    if (query.purpose == TO_EMITTER && distance > query.ray.span.y * 0.9995) {
      arrival.met = met;
      return arrival;
    }
    // A glowing face is a lamp, and goes on lighting what it faces.
    if ((lookedThrough && glow <= 0.0) || (query.purpose == TO_PUNCTUAL && glow > BULB_RADIANCE)) {
      continue;
    }
    var clear = met.transmission * f32(!met.bends);
    var through = met.tint * clear;
    if (DIFFUSE_TRANSMISSION && job.ground > 0u) {
      // The ground's paths do not bounce, so for them scattered light goes straight on.
      let scattered = met.surface.diffuseTransmission * met.lobes.entering * (1.0 - met.surface.transmission);
      clear += scattered;
      through += met.surface.diffuseTransmissionColor * scattered;
    }
    through = mix(vec3f(1.0), through, met.coverage);

    if (query.purpose == PATH_RAY) {
      let passes = mix(1.0, min(clear, 1.0 - LEAST_REFLECTION_CHANCE * f32(query.fromCamera)), met.coverage);
      arrival.byChance |= passes > 0.0 && passes < 1.0;
      if (chance >= passes) {
        arrival.passing *= met.coverage / (1.0 - passes);
        arrival.met = met;
        return arrival;
      }
      chance /= passes;
      arrival.passing *= through / passes;
    } else {
      var bent = vec3f(0.0);
      if (met.bends) {
        let absorbed = transmittanceOver(select(0.0, distance - before, met.solid && !met.enters));
        bent = met.tint * absorbed * met.coverage * hit.transmission * (1.0 - maxOf(hit.surface.dielectricF0));
      }
      arrival.passing *= through;
      arrival.unbent *= through + bent;
      if (maxOf(arrival.unbent) < 1e-3) {
        break;
      }
    }
  }
  arrival.passing = vec3f(0.0);
  arrival.unbent = vec3f(0.0);
  return arrival;
}
