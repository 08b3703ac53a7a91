#include "../common/math.wgsl"

// Jarzynski and Olano's pcg3d, to a number between -1 and 1.
fn latticeValue(cell: vec3f) -> f32 {
  var v = bitcast<vec3u>(vec3i(cell)) * 1664525u + 1013904223u;
  v += v.yzx * v.zxy;
  v ^= v >> vec3u(16u);
  return f32((v.x + v.y * v.z) >> 16u) / 32767.5 - 1.0;
}

// Value noise in w and its gradient in xyz. It fades to nothing before its cells can alias.
fn filteredNoise(point: vec3f, footprint: f32) -> vec4f {
  let cell = floor(point);
  let f = point - cell;
  let eased = f * f * (3.0 - 2.0 * f);
  let slope = 6.0 * f * (1.0 - f);
  var sum = vec4f(0.0);
  for (var i = 0u; i < 8u; i++) {
    let corner = vec3f((vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    let weight = mix(1.0 - eased, eased, corner);
    let gradient = (corner * 2.0 - 1.0) * slope * weight.yzx * weight.zxy;
    sum += latticeValue(cell + corner) * vec4f(gradient, weight.x * weight.y * weight.z);
  }
  return sum * (1.0 - smoothstep(0.25, 0.7, footprint));
}

// Two octaves, turned off the axes so that flat faces do not show the lattice. `step` is the
// distance from one sample to the next.
fn detailNoise(local: vec3f, width: f32, step: f32) -> vec4f {
  let turn = mat3x3f(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
  let point = turn * local / max(width, 1e-9);
  let footprint = step / max(width, 1e-9);
  let noise = filteredNoise(point, footprint) + 0.5 * filteredNoise(point.yzx * 2.3, footprint * 2.3).zxyw;
  return vec4f(noise.xyz * turn, noise.w) / 1.5;
}

// Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU". The matrices are `Gradients`'.
fn tiltNormal(normal: vec3f, position: mat2x3f, local: mat2x3f, gradient: vec3f) -> vec3f {
  let alongX = safeNormalize(position[0]);
  let alongY = safeNormalize(position[1]);
  let slopeX = dot(gradient, safeNormalize(local[0]));
  let slopeY = dot(gradient, safeNormalize(local[1]));
  let acrossY = cross(alongY, normal);
  let area = dot(alongX, acrossY);
  let tilt = sign(area) * (slopeX * acrossY + slopeY * cross(normal, alongX));
  return normalize(max(abs(area), 1e-6) * normal - tilt);
}
