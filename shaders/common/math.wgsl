const PI = 3.14159265;
// Just under the largest half float, so that bright light never becomes infinity.
const BRIGHTEST = 60000.0;

fn square(x: f32) -> f32 {
  return x * x;
}

fn maxOf(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

fn minOf(v: vec3f) -> f32 {
  return min(v.x, min(v.y, v.z));
}

// Unlike normalize, gives zero for zero, and holds for a model a micron wide.
fn safeNormalize(v: vec3f) -> vec3f {
  let scaled = v / max(maxOf(abs(v)), 1e-30);
  return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-8));
}

// Duff et al., "Building an Orthonormal Basis, Revisited".
fn basisAround(n: vec3f) -> mat3x3f {
  let side = select(-1.0, 1.0, n.z >= 0.0);
  let a = -1.0 / (side + n.z);
  let b = n.x * n.y * a;
  return mat3x3f(
    vec3f(1.0 + side * n.x * n.x * a, side * b, -side * n.x),
    vec3f(b, side + n.y * n.y * a, -n.y),
    n,
  );
}

fn hammersley(index: u32, count: u32) -> vec2f {
  return vec2f((f32(index) + 0.5) / f32(count), f32(reverseBits(index)) / 4294967296.0);
}

fn encodeSrgb(color: vec3f) -> vec3f {
  return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
}
