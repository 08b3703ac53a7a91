// Stands in for the terms that only layered materials reach, and that load with the first of them.

fn fresnelIridescent(baseF0: vec3f, ior: f32, thickness: f32, cosine: f32) -> vec3f {
  return baseF0;
}

fn anisotropicLobe(s: Surface, lobes: Lobes, l: vec3f, h: vec3f) -> f32 {
  return 0.0;
}
