#include "point-material.wgsl"
#include "integrator.wgsl"
#include "no-emitters.wgsl"
#include "scattering.wgsl"
#include "../lighting/shading-points.wgsl"
#include "accumulator.wgsl"

// Follows paths from each shading point, and adds what they find to its accumulators.

@group(2) @binding(1) var points: texture_2d<u32>;
@group(2) @binding(2) var pointMaterials: texture_2d<u32>;
@group(2) @binding(3) var<storage, read_write> accumulators: array<Accumulators>;
@group(2) @binding(4) var<uniform> enclosure: Enclosure;

// The result scales the rasterised picture, so paths see glass, sky and shadows as that does.
const REFRACTS = false;
const SHARP_SKY = false;
const TRACED_SHADOWS = false;
const EMITTERS = false;
const MOST_BOUNCES = 4u;
const SURVIVAL = 6.0;

// In a room, fill light makes up this share of what the walls take from the environment's light.
const FILL = 0.55;
// Surfaces nearer than this share of the room's width hold back some of the fill, up to this much.
const FILL_REACH = 0.5;
const FILL_OCCLUSION = 0.85;

// Roberts's sequence, shifted so that the points of a 4 x 4 square fill each other's gaps.
fn evenRandom(index: f32, texel: vec2i) -> vec2f {
  let mixed = (texel.x ^ texel.y) & 3;
  let cell = f32(((mixed & 1) << 3u) | ((texel.y & 1) << 2u) | (mixed & 2) | ((texel.y & 2) >> 1u));
  return fract(vec2f(0.7548777, 0.5698403) * index + (cell + 0.5) * vec2f(0.0625, 0.381966));
}

// How many rays of a round go to each lobe and to the sky.
fn raysOfRound(pointMaterial: PointMaterial) -> vec4f {
  let coat = f32(COAT_LOBE && pointMaterial.coated);
  let rest = f32(ROUND) - job.skyRays - coat;
  let specular = select(clamp(round(rest * pointMaterial.specularShare), 1.0, rest - 1.0), 0.0, job.ground > 0u);
  return vec4f(rest - specular, specular, coat, job.skyRays);
}

// Where the first rays of nine points all got out, more would only confirm it.
fn isInTheOpen(texel: vec2i) -> bool {
  var obstructed = 0u;
  for (var i = 0; i < 9; i++) {
    obstructed |= accumulators[indexOfPoint(points, texel + vec2i(i % 3, i / 3) - 1)].obstructed;
  }
  return obstructed == 0u;
}

// How a path left its point.
struct Departure {
  sky: vec3f,
  // What it counts for in each of the point's lobes: its light from the sky, and the rest.
  skyWeights: vec3f,
  weights: vec3f,
  // The share of those weights that shows a clear image.
  sharpness: f32,
}

var<private> departure: Departure;
var<private> sums: array<Accumulator, LOBES>;
// How much of the diffuse lobe's weight meets something near: its obscurance (Zhukov et al., 1998).
var<private> obscured: f32;

fn depart(at: PointLobes, origin: vec3f, pointMaterial: PointMaterial, source: u32, even: vec2f) {
  let towards = sampleDirection(at, source, vec3f(even, random()));
  let sky = skyAt(towards);
  let lobes = lobesTowards(at, towards);
  let skyWeights = lobes.xyz / max(lobes.w + at.shares.w * sky.a, 1e-9);
  let weights = select(lobes.xyz / max(lobes.w, 1e-9), vec3f(0.0), source == SKY);
  let sharpness = vec3f(0.0, sharpnessOf(at.roughness), sharpnessOf(at.coatRoughness));
  departure = Departure(sky.rgb, skyWeights, weights, dot(weights, sharpness) / max(dot(weights, vec3f(1.0)), 1e-9));

  let strayed = towards + (vec3f(random(), random(), random()) * 2.0 - 1.0) * job.spread;
  // The point's triangle is known only roughly, so no ray comes nearer to it than skimming.
  let direction = skimmed(strayed, strayed, pointMaterial.faceNormal);
  let span = uncutSpan(origin, direction) * f32(maxOf(skyWeights) > 0.0);
  path = Path();
  path.throughput = vec3f(1.0);
  path.query.ray = Ray(origin, direction, span, BOTH_SIDES);
  path.query.cone.x = 0.5 * pointMaterial.spacing;
  path.query.blur = BOUNCE_ROUGHNESS;
}

fn visitSurface(arrival: Arrival, bsdf: Bsdf) -> f32 {
  if (path.bounces > 0u) {
    return 0.0;
  }
  obscured += departure.weights.x * (1.0 - smoothstep(0.0, FILL_REACH * enclosure.width + 1e-20, arrival.found.distance));
  // A ray that was aimed at the sky counts for nothing else, so it ends here.
  path.throughput *= f32(maxOf(departure.weights) > 0.0);
  // A sharp reflection takes no fill itself, but shows surfaces that do.
  return FILL * enclosure.degree * departure.sharpness;
}

fn leaveScene(arrival: Arrival) {
  if (path.bounces > 0u) {
    gather(skyLightOfPath());
  }
}

fn accumulatePath() {
  let direct = path.bounces == 0u;
  let light = path.gathered;
  let bounced = vec4f(light * min(BRIGHTEST_BOUNCE / max(maxOf(light), 1e-6), 1.0), 1.0) * f32(!direct);
  for (var lobe = 0u; lobe < LOBES; lobe++) {
    let open = vec4f(departure.sky * departure.skyWeights[lobe], departure.weights[lobe]);
    sums[lobe].open += open;
    sums[lobe].arriving += open * vec4f(path.throughput, 1.0) * f32(direct);
    sums[lobe].bounced += bounced * departure.weights[lobe];
  }
}

@compute @workgroup_size(8, 8)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let texel = vec2i(cornerOfTile(group.x, textureDimensions(points)) + local.xy);
  let point = pointAt(points, texel);
  if (!point.present || (job.firstRay >= PILOT_RAYS && isInTheOpen(texel))) {
    return;
  }
  let index = indexOfPoint(points, texel);
  let pointMaterial = pointMaterialAt(pointMaterials, texel);
  let rays = raysOfRound(pointMaterial);
  let origin = point.position + pointMaterial.faceNormal * pointMaterial.lift;
  let at = PointLobes(
    point.normal,
    select(toViewer(point.position), point.normal, job.ground > 0u),
    point.value,
    pointMaterial.f0,
    pointMaterial.coatNormal,
    pointMaterial.coatRoughness,
    rays / f32(ROUND),
  );

  // One bounce a turn, whichever path it belongs to, so that no thread waits for another's long path.
  var obstructed = false;
  var goesOn = false;
  for (var ray = job.firstRay; ray < job.endRay;) {
    if (!goesOn) {
      beginSample(u32(index), ray);
      let place = f32(ray % ROUND);
      let passed = vec3f(vec3f(place + 0.5) >= vec3f(rays.x, rays.x + rays.y, f32(ROUND) - rays.w));
      let source = u32(dot(passed, vec3f(1.0)));
      let turn = f32(ray / ROUND) * rays[source] + place - dot(passed, rays.xyz);
      depart(at, origin, pointMaterial, source, evenRandom(turn, texel));
    }
    goesOn = extendPath();
    if (!goesOn) {
      obstructed |= path.obstructed;
      accumulatePath();
      ray++;
    }
  }

  let earlier = f32(job.firstRay) / f32(job.endRay);
  let each = 1.0 / f32(job.endRay);
  for (var lobe = 0u; lobe < LOBES; lobe++) {
    let before = accumulate(Accumulator(), unpackAccumulator(accumulators[index].lobes[lobe]), earlier, earlier);
    accumulators[index].lobes[lobe] = packAccumulator(accumulate(before, sums[lobe], each, each));
  }
  let fill = FILL * enclosure.degree * (1.0 - FILL_OCCLUSION * obscured / max(sums[0].open.a, 1e-9));
  accumulators[index].fill = mix(fill, accumulators[index].fill, earlier);
  if (obstructed && job.firstRay < PILOT_RAYS) {
    accumulators[index].obstructed = 1u;
  }
}
