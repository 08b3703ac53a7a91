#include "gbuffer.wgsl"

// For instances that are flagged as moving: what `instances` held in the last frame.
@group(3) @binding(0) var<storage> previousInstances: array<Instance>;

@vertex
fn meshVertexWithMotion(input: VertexInput) -> Varyings {
  let slot = slotOf(input);
  var instance = instances[slot];
  let moving = (instance.flags & MOVING) != 0u;
  var previous = instance;
  if (moving) {
    previous = previousInstances[slot];
  }
  let source = readVertex(input);
  let transforms = transformsOf(input.index, instance, previous);
  let lastPosition = vec4f(morph(source, input.index, previous).position, 1.0) * transforms.before;
  // With a vector, TAA can follow it as it does anything else.
  instance.flags &= ~MOVING;
  var out = project(transformVertex(morph(source, input.index, instance), transforms.now), instance);
  out.lastClip = select(vec3f(), (view.viewProjection * vec4f(lastPosition, 1.0)).xyw, moving);
  return out;
}

// To where the surface was, in UVs, as this frame's camera sees it. TAA adds the camera's own motion.
fn motionOf(in: Varyings) -> u32 {
  let lastClip = clamp(in.lastClip.xy / in.lastClip.z, vec2f(-1e4), vec2f(1e4));
  let shift = lastClip - (clipOfPixel(in.pixel.xy) - view.jitter);
  return select(0u, pack2x16float(shift * vec2f(0.5, -0.5)), in.lastClip.z > 0.0);
}

struct BaseAndMotion {
  @location(0) base: vec4u,
  @location(1) motion: u32,
}

@fragment
fn writeBaseAndMotion(in: Varyings, @builtin(front_facing) front: bool) -> BaseAndMotion {
  return BaseAndMotion(packBase(visibleSurface(in, front)), motionOf(in));
}
