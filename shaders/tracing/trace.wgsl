#include "point-material.wgsl"
#include "job.wgsl"
#include "hit.wgsl"
#include "scattering.wgsl"
#include "sightline.wgsl"
#include "../lighting/shading-points.wgsl"
#include "accumulator.wgsl"

// Follows paths from each point and adds what they find to its accumulators.

@group(2) @binding(1) var points: texture_2d<u32>;
@group(2) @binding(2) var pointMaterials: texture_2d<u32>;
@group(2) @binding(3) var<storage, read_write> accumulators: array<Accumulators>;
@group(2) @binding(4) var<uniform> enclosure: Enclosure;

const MOST_BOUNCES = 4u;
// Exposed. A rare path that carries more would leave a speck.
const BRIGHTEST_BOUNCE = 24.0;
// A bounce is matte, or as rough as this, or between the two. It blurs caustics, which few paths find.
const BOUNCE_ROUGHNESS = 0.3;
// The sine of the lowest angle at which a ray leaves its triangle.
const LOWEST_RAY = 0.04;
const LIGHT_CANDIDATES = 8u;
// How much wider than the gap between shading points a ray gets with each bounce.
const SPREAD_PER_BOUNCE = 4.0;
// In a room, fill light makes up this share of what the walls take from the environment's light.
const FILL = 0.55;
// Surfaces nearer than this share of the room's width hold back some of the fill, up to this much.
const FILL_REACH = 0.5;
const FILL_OCCLUSION = 0.85;

var<private> seed: u32;

// O'Neill's PCG.
fn random() -> f32 {
  seed = seed * 747796405u + 2891336453u;
  let word = ((seed >> ((seed >> 28u) + 4u)) ^ seed) * 277803737u;
  return f32(((word >> 22u) ^ word) >> 8u) / 16777216.0;
}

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

// The exposed radiance of a white matte surface under one punctual light, picked by its strength.
fn punctualLightAt(position: vec3f, normal: vec3f, faceNormal: vec3f) -> vec3f {
  let count = min(lighting.lightCount, LIGHT_CANDIDATES);
  let first = u32(random() * f32(lighting.lightCount));
  var sum = vec3f(0.0);
  var picked = 0u;
  for (var i = 0u; i < count; i++) {
    let index = (first + i * lighting.lightCount / count) % lighting.lightCount;
    let incident = incidentFrom(lights[index], position);
    let light = incident.illuminance * saturate(dot(normal, incident.toLight));
    sum += light;
    picked = select(picked, index, random() * luminanceOf(sum) < luminanceOf(light));
  }
  var s: Surface;
  s.position = position;
  s.normal = normal;
  s.faceNormal = faceNormal;
  let lit = shadowAt(lights[picked], s, incidentFrom(lights[picked], position).toLight);
  return sum * lit * lighting.exposure * f32(lighting.lightCount) / (f32(max(count, 1u)) * PI);
}

struct Path {
  at: PathVertex,
  // The colours of the lobes at `at`, after a bounce.
  diffuse: vec3f,
  specular: vec3f,
  direction: vec3f,
  span: vec2f,
  sky: vec3f,
  throughput: vec3f,
  gathered: vec3f,
  // What the path counts for in each of the point's lobes: its light from the sky, and the rest.
  skyWeights: vec3f,
  weights: vec3f,
  bounces: u32,
  crossings: u32,
}

var<private> path: Path;
var<private> sums: array<Accumulator, LOBES>;
// How much of the diffuse lobe's weight meets something near: its obscurance (Zhukov et al., 1998).
var<private> obscured: f32;

fn aim(source: u32, even: vec2f) {
  let at = path.at;
  let towards = sampleDirection(at, source, vec3f(even, random()));
  let sky = skyAt(towards);
  let lobes = lobesTowards(at, towards, path.bounces > 0u);
  var weights = lobes.xyz / max(lobes.w + at.shares.w * sky.a, 1e-9);
  path.sky = sky.rgb;
  if (path.bounces == 0u) {
    path.skyWeights = weights;
    path.weights = select(lobes.xyz / max(lobes.w, 1e-9), vec3f(0.0), source == SKY);
  } else {
    weights *= f32(source != SKY || weights.x > 0.0);
    path.throughput *= path.diffuse * weights.x + path.specular * weights.y;
  }
  // A smooth or mapped normal takes light from below its triangle. Such a ray skims the triangle
  // instead, which keeps facets from shadowing themselves and lets nothing leak through.
  let strayed = towards + (vec3f(random(), random(), random()) * 2.0 - 1.0) * job.spread;
  path.direction = normalize(strayed + at.faceNormal * max(LOWEST_RAY - dot(strayed, at.faceNormal), 0.0));
  path.span = uncutSpan(at.position, path.direction) * f32(maxOf(weights) > 0.0);
}

// Where the path meets a surface, and clear of it on the side of `normal`.
fn pointBefore(hit: Hit, distance: f32, normal: vec3f) -> vec3f {
  let hitPoint = path.at.position + path.direction * distance;
  return hitPoint + normal * 4e-6 * (2.0 * maxOf(abs(hitPoint)) + hit.magnitude + distance);
}

// The share of light that gets past a surface's layers and its own reflection. Rays through glass are
// not reflected at a slant either, so its reflection is taken head on.
fn enteringOf(s: Surface, lobes: Lobes) -> f32 {
  return (1.0 - maxOf(s.dielectricF0) * s.specularWeight) * lobes.underSheen * lobes.underClearcoat;
}

// Returns whether the path goes on, which with `through` is from the far side.
fn bounce(hit: Hit, lobes: Lobes, distance: f32, through: bool) -> bool {
  let s = hit.surface;
  let side = select(1.0, -1.0, through);
  let faceNormal = s.faceNormal * side;
  let normal = s.normal * side;
  let position = pointBefore(hit, distance, faceNormal);
  let layers = lobes.underSheen * lobes.underClearcoat;
  let sheen = s.sheenColor * lobes.sheenAlbedo * lobes.underClearcoat;
  let reflected = (saturate(s.baseColor) * lobes.entering + lobes.specularAlbedo) * layers + sheen + lobes.clearcoatAlbedo;
  let albedo = select(reflected, s.diffuseTransmissionColor * enteringOf(s, lobes), through);
  let sharpness = 1.0 - smoothstep(vec2f(BOUNCE_ROUGHNESS), vec2f(0.8), vec2f(s.roughness, s.clearcoatRoughness));
  path.specular = (lobes.specularAlbedo * layers * sharpness.x + lobes.clearcoatAlbedo * sharpness.y) * f32(!through);
  path.diffuse = albedo - path.specular;
  path.bounces++;

  var light = s.emissive * lobes.underClearcoat * lighting.exposure;
  if (GLOBAL_LIGHTS || RANGED_LIGHTS) {
    light += albedo * punctualLightAt(position, normal, faceNormal);
  }
  // The share of all further bounces that the environment's light stands in for. At the last, that
  // keeps a furnace white.
  var standIn = f32(path.bounces == MOST_BOUNCES);
  if (path.bounces == 1u && enclosure.degree > 0.0) {
    obscured += path.weights.x * (1.0 - smoothstep(0.0, FILL_REACH * enclosure.width, distance));
    // A sharp reflection takes no fill itself, but shows surfaces that do.
    let sharpness = vec3f(0.0, sharpnessOf(path.at.roughness), sharpnessOf(path.at.coatRoughness));
    standIn = FILL * enclosure.degree * dot(path.weights, sharpness) / max(dot(path.weights, vec3f(1.0)), 1e-9);
  }
  if (standIn > 0.0) {
    light += standIn * albedo * environmentIrradiance(normal) * lighting.exposure;
  }
  path.gathered += path.throughput * select(light, s.baseColor, s.unlit);
  path.throughput *= 1.0 - standIn;

  let sky = job.skyRays / f32(ROUND);
  let glossy = maxOf(path.specular) / (maxOf(path.specular) + maxOf(path.diffuse) + 1e-6);
  let shares = vec4f(vec2f(1.0 - glossy, glossy) * (1.0 - sky), 0.0, sky);
  path.at = PathVertex(position, faceNormal, normal, -path.direction, BOUNCE_ROUGHNESS, 1.0, normal, 1.0, shares);
  let survival = min(maxOf(path.throughput * albedo) * 6.0, 1.0);
  path.throughput /= max(survival, 1e-6);
  return path.bounces < MOST_BOUNCES && !s.unlit && job.ground == 0u && maxOf(path.weights) > 0.0 && random() < survival;
}

fn accumulatePath(escaped: bool) {
  let direct = escaped && path.bounces == 0u;
  let light = path.gathered + path.sky * path.throughput * f32(escaped);
  let bounced = vec4f(light * min(BRIGHTEST_BOUNCE / max(maxOf(light), 1e-6), 1.0), 1.0) * f32(!direct);
  for (var lobe = 0u; lobe < LOBES; lobe++) {
    let open = vec4f(path.sky * path.skyWeights[lobe], path.weights[lobe]);
    sums[lobe].arriving += open * vec4f(path.throughput, 1.0) * f32(direct);
    sums[lobe].bounced += bounced * path.weights[lobe];
  }
}

@compute @workgroup_size(8, 8)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let tiles = (textureDimensions(points) + 7u) / 8u;
  let tile = (job.firstTile + group.x) * job.tileStep % (tiles.x * tiles.y);
  let texel = vec2i(vec2u(tile % tiles.x, tile / tiles.x) * 8u + local.xy);
  let point = pointAt(points, texel);
  if (!point.present || (job.firstRay >= PILOT_RAYS && isInTheOpen(texel))) {
    return;
  }
  let index = indexOfPoint(points, texel);
  let pointMaterial = pointMaterialAt(pointMaterials, texel);
  let rays = raysOfRound(pointMaterial);
  let start = PathVertex(
    point.position + pointMaterial.faceNormal * pointMaterial.lift,
    pointMaterial.faceNormal,
    point.normal,
    select(toViewer(point.position), point.normal, job.ground > 0u),
    point.value,
    pointMaterial.f0,
    pointMaterial.coatNormal,
    pointMaterial.coatRoughness,
    rays / f32(ROUND),
  );

  // One ray a turn, whichever path it belongs to, so that no thread waits for another's long path.
  var obstructed = false;
  var fresh = true;
  var crossing = false;
  // A turn may instead follow the sightline of the face that the path has met.
  var sighting = false;
  var next: Ray;
  var nearest: Intersection;
  for (var ray = job.firstRay; ray < job.endRay;) {
    if (fresh) {
      seed = (u32(index) * 4096u + ray) * 2654435761u;
      path = Path();
      path.at = start;
      path.throughput = vec3f(1.0);
    }
    if (!crossing && !sighting) {
      let shares = path.at.shares;
      let choice = select(random(), (f32(ray % ROUND) + 0.5) / f32(ROUND), fresh);
      let ends = vec3f(shares.x, shares.x + shares.y, 1.0 - shares.w);
      let passed = vec3f(vec3f(choice) >= ends);
      let source = u32(dot(passed, vec3f(1.0)));
      let turn = f32(ray / ROUND) * rays[source] + f32(ray % ROUND) - dot(passed, rays.xyz);
      aim(source, select(vec2f(random(), random()), evenRandom(turn, texel), fresh));
    }
    if (fresh) {
      for (var lobe = 0u; lobe < LOBES; lobe++) {
        sums[lobe].open += vec4f(path.sky * path.skyWeights[lobe], path.weights[lobe]);
      }
    }

    if (!sighting) {
      next = Ray(path.at.position, path.direction, path.span, false);
    }
    let found = intersectScene(next, job.tlas);
    if (!sighting) {
      nearest = found;
    }
    let escaped = nearest.triangle == NONE;
    let hit = hitAt(nearest, path.direction, pointMaterial.spacing * (0.5 + SPREAD_PER_BOUNCE * f32(path.bounces)));
    let lookedThrough = sighting && found.triangle == NONE;
    let hitPoint = pointBefore(hit, nearest.distance, hit.front);
    // The ground's shadow is kept from one view to the next.
    sighting = !sighting && !escaped && job.ground == 0u && mayBeLookedThrough(hit, hitPoint);
    if (sighting) {
      next = sightlineFrom(hitPoint);
      fresh = false;
      continue;
    }

    let absent = lookedThrough || random() >= hit.coverage || (job.ground > 0u && !hit.framed);
    let clear = !escaped && (absent || random() < hit.transmission);
    let translucent = !clear && hit.diffuseTransmission > 0.0 && random() < hit.diffuseTransmission;
    // The ground's paths do not bounce, so for them scattered light goes straight on.
    crossing = !escaped && path.crossings < MOST_CROSSINGS && (clear || (translucent && job.ground > 0u));
    obstructed |= !escaped;
    fresh = escaped;
    let lobes = lobesOf(hit.surface, -path.direction);
    if (crossing) {
      let tint = select(hit.surface.diffuseTransmissionColor, hit.tint, clear);
      path.throughput *= select(tint * enteringOf(hit.surface, lobes), vec3f(1.0), absent);
      path.span.x = nearest.distance * 1.00001;
      path.crossings++;
    } else if (!escaped) {
      fresh = !bounce(hit, lobes, nearest.distance, translucent);
    }
    if (fresh) {
      accumulatePath(escaped);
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
