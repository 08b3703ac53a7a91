// Stands in for punctual.wgsl in a scene without such lights.
fn shadePunctual(s: Surface, lobes: Lobes) -> vec3f {
  return vec3f();
}
