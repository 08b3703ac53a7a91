#include "../integrator.wgsl"
#include "background.wgsl"
#include "caps.wgsl"
#include "film.wgsl"

// Follows paths from the lens, and adds what they find to the film.

struct Exposure {
  band: Band,
  // In metres.
  lensRadius: f32,
  focusDistance: f32,
  // A tile with at least so many samples is finished once its noise is below this share of white.
  leastSamples: f32,
  tolerance: f32,
}

@group(2) @binding(1) var<uniform> exposure: Exposure;
@group(2) @binding(2) var<storage, read_write> film: array<FilmPixel>;

const REFRACTS = true;
const SHARP_SKY = true;
const TRACED_SHADOWS = true;
const MOST_BOUNCES = 32u;
const SURVIVAL = 2.5;

// What one sample has found beside its light.
struct Findings {
  clip: vec2f,
  page: vec3f,
  guides: Guides,
  guided: bool,
}

var<private> findings: Findings;

fn guideBy(albedo: vec3f, normal: vec3f) {
  if (!findings.guided) {
    findings.guides.albedo = path.throughput * albedo;
    findings.guides.normal = normal;
    findings.guided = true;
  }
}

fn visitSurface(arrival: Arrival, bsdf: Bsdf) -> f32 {
  let s = arrival.met.surface;
  if (!findings.guided) {
    // Beyond the focus, a ray's place on the lens decides what it meets.
    let blur = exposure.lensRadius * abs(1.0 - arrival.found.distance / exposure.focusDistance) / pixelSizeAt(s.position);
    let isUncertain = arrival.byChance || path.bounces > 0u;
    findings.guides.byChance = max(f32(isUncertain), saturate(blur - 0.5));
    findings.guides.unlit = f32(s.unlit && (path.clarity > 0.0 || path.bounces == 0u));
    let glow = s.emissive * lighting.exposure;
    if (s.unlit || bsdf.matteShare > 0.2 || maxOf(glow) > 0.1 || path.bounces >= 4u) {
      guideBy(select(bsdf.albedo + glow, s.baseColor, s.unlit), s.normal);
    }
  }
  return 0.0;
}

fn leaveScene(arrival: Arrival) {
  var albedo = vec3f(1.0);
  if (path.clarity < 1.0) {
    gather(skyLightOfPath() * (1.0 - path.clarity));
  }
  if (path.clarity > 0.0) {
    let background = backgroundOf(path.query.ray, findings.clip, path.query.fromCamera);
    gather(path.throughput * path.clarity * background.rgb);
    findings.page = path.throughput * path.clarity * (1.0 - background.a);
    albedo = select(albedo, background.rgb, SKYBOX && path.query.fromCamera);
  }
  findings.guides.byChance = max(findings.guides.byChance, f32(arrival.byChance && !findings.guided));
  guideBy(albedo, vec3f(0.0));
}

// Returns whether there is a path to follow.
fn leaveLens(pixel: vec2u) -> bool {
  let clip = ((vec2f(pixel) + evenPair()) / vec2f(exposure.band.size) - 0.5) * vec2f(2.0, -2.0);
  let onLens = evenPair();
  let offset = onCircle(onLens.y) * sqrt(onLens.x) * exposure.lensRadius;
  let shift = normalize(view.right) * offset.x + normalize(view.up) * offset.y;
  let origin = positionAt(clip, 0.0) + shift;
  let across = view.shift + view.right * clip.x + view.up * clip.y;
  let direction = normalize(view.forward + across * (1.0 - view.orthographic) - shift / exposure.focusDistance);
  let clipped = vec2f(distanceOfDepth(1.0), distanceOfDepth(1e-20)) / dot(direction, view.forward);
  let uncut = uncutOf(origin, direction);
  let span = vec2f(max(clipped.x, uncut.entry), min(clipped.y, uncut.exit));
  // Half a pixel wide, as the samples of a pixel do the rest of the filtering.
  let width = length(view.up) / f32(exposure.band.size.y);

  findings = Findings();
  findings.clip = clip;
  media = vec4u(0u);
  path = Path();
  path.throughput = vec3f(1.0);
  path.clarity = 1.0;
  path.query.ray = Ray(origin, direction, span, BOTH_SIDES);
  path.query.fromCamera = true;
  path.query.cone = width * vec2f(view.orthographic, 1.0 - view.orthographic);
  if (DISPERSION) {
    path.query.band = evenPair().x * 2.998 - 1.499;
  }
  if (CAPS && uncut.entry > clipped.x && span.x < span.y) {
    let crossings = crossingsBeyond(origin, direction, span.x);
    if (crossings.a > 0.5) {
      // What the section leaves is convex, so nothing can shade a cap.
      var cap = capSurfaceOf(crossings, uncut.normal);
      cap.position = origin + direction * span.x;
      path.gathered = shade(cap, lobesOf(cap, -direction), vec2f(0.0));
      path.bounces = 1u;
      guideBy(cap.baseColor, cap.normal);
      return false;
    }
  }
  return true;
}

// In levels of 1/4096 of white, squared and summed over the tile.
var<workgroup> noise: atomic<u32>;

// The pixel's noise as it is shown: roughly tone mapped, and encoded.
fn shownNoiseOf(pixel: FilmPixel) -> f32 {
  let brightness = brightnessOf(pixel.light) / max(samplesOf(pixel), 1.0);
  return deviationOf(pixel) * 0.5 / (sqrt(brightness + 0.02) * (1.0 + brightness));
}

@compute @workgroup_size(8, 8)
fn expose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let band = exposure.band;
  let corner = cornerOfTile(group.x, band.size);
  if (corner.y < band.top || corner.y >= band.bottom) {
    return;
  }
  let at = corner + local.xy;
  let inside = all(at < band.size);
  let index = select(0u, (at.y - band.top) * band.size.x + at.x, inside);
  var pixel = film[index];
  let earlier = samplesOf(pixel);
  atomicAdd(&noise, u32(square(min(shownNoiseOf(pixel), 1.0) * 4096.0)) * u32(inside));
  workgroupBarrier();
  let tileNoise = sqrt(f32(atomicLoad(&noise)) / 64.0) / 4096.0;
  if (!inside || (earlier >= exposure.leastSamples && tileNoise < exposure.tolerance)) {
    return;
  }

  let first = pixel.counts & 0xffffu;
  let end = first + job.endRay - job.firstRay;
  var albedo = unpackHalves(pixel.guides.xy) * earlier;
  var normal = unpackHalves(pixel.guides.zw) * earlier;
  // One bounce a turn, whichever path it belongs to, so that no thread waits for another's long path.
  var goesOn = false;
  for (var sample = first; sample < end;) {
    if (!goesOn) {
      beginSample(at.y * band.size.x + at.x, sample);
      goesOn = leaveLens(at);
    }
    if (goesOn) {
      goesOn = extendPath();
    }
    if (!goesOn) {
      // One sample that is not a number would spoil the pixel for good. Bits tell that under fast math too.
      let found = path.gathered + findings.page + findings.guides.albedo + findings.guides.normal;
      if (any((bitcast<vec3u>(found) & vec3u(0x7fffffffu)) > vec3u(bitcast<u32>(1e9f)))) {
        path.gathered = vec3f(0.0);
        findings = Findings();
      }
      let light = max(path.gathered, vec3f(0.0));
      pixel.light += light;
      pixel.squares += square(brightnessOf(light));
      pixel.page += findings.page;
      pixel.counts += 1u + (u32(path.bounces > 0u || findings.guides.byChance > 0.0) << 16u);
      albedo += vec4f(findings.guides.albedo, findings.guides.byChance);
      normal += vec4f(findings.guides.normal, findings.guides.unlit);
      sample++;
    }
  }
  if (earlier < GUIDE_SAMPLES) {
    pixel.guides = vec4u(packHalves(albedo / f32(end)), packHalves(normal / f32(end)));
  }
  film[index] = pixel;
}
