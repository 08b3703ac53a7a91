#include "hit.wgsl"
#include "light-samples.wgsl"

// The glowing instances, as src/render/tracing/photograph/emitters.ts lists them. The first word is their number.
// Then each has a record, in the order of their items in the TLAS:
const ITEM_FIELD = 0u;
// The row of its first triangle from the root of its BLAS, and how many it has.
const TRIANGLES_FIELD = 1u;
const COUNT_FIELD = 2u;
// Where its mesh's running shares of area start, and the running share of power up to and with it.
const AREAS_FIELD = 3u;
const POWER_FIELD = 4u;
const EMITTER_LENGTH = 5u;

@group(2) @binding(3) var<storage> emitters: array<u32>;

// The first of `count` rising words, `stride` apart, that exceeds `key`. Positive floats rise as their bits do.
fn firstAbove(start: u32, stride: u32, count: u32, key: u32) -> u32 {
  var low = 0u;
  for (var high = count - 1u; low < high;) {
    let middle = (low + high) / 2u;
    if (emitters[start + middle * stride] > key) {
      high = middle;
    } else {
      low = middle + 1u;
    }
  }
  return low;
}

// Where an entry's stretch of the running shares starts, and its length.
fn shareOf(start: u32, stride: u32, index: u32) -> vec2f {
  let at = start + index * stride;
  let before = select(0.0, bitcast<f32>(emitters[at - stride * min(index, 1u)]), index > 0u);
  return vec2f(before, bitcast<f32>(emitters[at]) - before);
}

fn firstTriangleOf(record: u32) -> u32 {
  return trees[job.tlas + emitters[record + ITEM_FIELD]].y + emitters[record + TRIANGLES_FIELD];
}

// Its light is a guess, which leaves out the material's map.
fn emitterSample(position: vec3f, even: vec2f) -> LightSample {
  if (emitters[0] == 0u) {
    return LightSample();
  }
  let index = firstAbove(1u + POWER_FIELD, EMITTER_LENGTH, emitters[0], bitcast<u32>(even.x));
  let power = shareOf(1u + POWER_FIELD, EMITTER_LENGTH, index);
  let record = 1u + index * EMITTER_LENGTH;
  let areas = emitters[record + AREAS_FIELD];
  let within = saturate((even.x - power.x) / power.y);
  let triangle = firstAbove(areas, 1u, emitters[record + COUNT_FIELD], bitcast<u32>(within));
  let area = shareOf(areas, 1u, triangle);
  let outwards = sqrt(select(random(), saturate((within - area.x) / area.y), area.y * power.y > 1e-4));
  let weights = vec2f(1.0 - even.y, even.y) * outwards;

  let face = faceAt(Intersection(firstTriangleOf(record) + triangle, job.tlas + emitters[record + ITEM_FIELD], 0.0, weights));
  let offset = vec4f(face.position.value.xyz, 1.0) * face.rows - position;
  let direction = safeNormalize(offset);
  let cosine = abs(dot(face.front, direction));
  let selected = material;
  material = face.material;
  let light = emissiveFactor() * emissiveStrengthFactor() * lighting.exposure * f32(cosine > 1e-4);
  material = selected;
  return LightSample(direction, length(offset), light, power.y * area.y * dot(offset, offset) / (areaOf(face) * max(cosine, 1e-4)));
}

// The density that `emitterSample` has where a ray has met a triangle of this area.
fn emitterDensity(found: Intersection, area: f32, cosine: f32) -> f32 {
  if (emitters[0] == 0u) {
    return 0.0;
  }
  let item = found.item - job.tlas;
  let index = firstAbove(1u + ITEM_FIELD, EMITTER_LENGTH, emitters[0], item - 1u);
  let record = 1u + index * EMITTER_LENGTH;
  if (emitters[record + ITEM_FIELD] != item) {
    return 0.0;
  }
  let power = shareOf(1u + POWER_FIELD, EMITTER_LENGTH, index).y;
  let share = shareOf(emitters[record + AREAS_FIELD], 1u, found.triangle - firstTriangleOf(record)).y;
  return power * share * square(found.distance) / (area * max(cosine, 1e-4));
}
