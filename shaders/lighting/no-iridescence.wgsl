// Stands in for iridescence.wgsl where no material has layers.
fn fresnelIridescent(f0: vec3f, ior: f32, thickness: f32, cosine: f32) -> vec3f {
  return f0;
}
