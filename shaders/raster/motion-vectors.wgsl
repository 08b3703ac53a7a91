#include "gbuffer.wgsl"

// For instances that are flagged as moving: what `instances` held in the last frame.
@group(3) @binding(0) var<storage> previousInstances: array<Instance>;

@vertex
fn meshVertexWithMotion(input: VertexInput) -> Varyings {
  let slot = slotOf(input);
  var instance = instances[slot];
  let vertex = posedVertex(input, instance);
  var motion = vec3f();
  if ((instance.flags & MOVING) != 0u) {
    motion = posedVertex(input, previousInstances[slot]).position - vertex.position;
  }
  // With a vector, TAA can follow it as it does anything else.
  instance.flags &= ~MOVING;
  var out = project(vertex, instance);
  out.motion = motion;
  return out;
}

// To where the surface was, in UVs. TAA adds what the camera's own motion does.
fn motionOf(in: Varyings) -> vec2f {
  let shift = uvOfPosition(in.position + in.motion) - uvOfPosition(in.position);
  return select(vec2f(), shift, any(in.motion != vec3f()));
}

struct BaseAndMotion {
  @location(0) base: vec4u,
  @location(1) motion: vec2f,
}

@fragment
fn writeBaseAndMotion(in: Varyings, @builtin(front_facing) front: bool) -> BaseAndMotion {
  return BaseAndMotion(packBase(visibleSurface(in, front)), motionOf(in));
}
