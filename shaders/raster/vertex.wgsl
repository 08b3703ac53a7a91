#include "../common/view.wgsl"
#include "../gpu-scene/tables.wgsl"

// Generated for each vertex layout: VertexInput, Varyings, readVertex, slotOf, toVaryings and
// fromVaryings. `morph` and `transformsOf` are in gpu-scene/deform.wgsl or no-deform.wgsl, and
// `widen` and `lineWidth` in ribbons.wgsl or no-ribbons.wgsl.

// For each draw, the slots of its instances or of its merged meshes.
@group(0) @binding(4) var<storage> drawLists: array<u32>;

// How many pixels' widths a vertex is drawn nearer than it is.
fn liftOf(vertex: Vertex) -> f32 {
  // Edges must show on the faces that they lie on.
  if (!TRIANGLES) {
    return 1.0 + lineWidth();
  }
  // So must a blended decal in a moving frame, where only the face under it is jittered.
  let facing = abs(dot(vertex.normal, toViewer(vertex.position)));
  let slope = select(2.0, sqrt(1.01 - facing * facing) / max(facing, 0.125), HAS_NORMAL);
  // A little more than the jitter, in pixels.
  let shift = 0.6 * length(view.jitter * view.size);
  return select(0.0, slope * shift, ALPHA_BLEND && view.still == 0.0);
}

fn project(vertex: Vertex, instance: Instance) -> Varyings {
  let drawn = vertex.position + toViewer(vertex.position) * pixelSizeAt(vertex.position) * liftOf(vertex);
  var clip = widen(view.viewProjection * vec4f(drawn, 1.0), vertex);
  // TAA cannot follow what is blended, or moves without a motion vector, so neither is jittered.
  let jitter = view.jitter * select(1.0, view.still, ALPHA_BLEND || (instance.flags & (MOVING | GHOSTED)) != 0u);
  clip += vec4f(jitter * clip.w, 0.0, 0.0);

  var out = toVaryings(vertex);
  let tested = HIDDEN | select(ONLY_FLAGGED, GHOSTED, ONLY_FLAGGED == 0);
  out.pixel = select(clip, vec4f(2.0, 2.0, 2.0, 1.0), (instance.flags & tested) != ONLY_FLAGGED);
  out.material = instance.material;
  out.flags = instance.flags;
  out.scale = meanScaleOf(instance.rows);
  return out;
}

@vertex
fn meshVertex(input: VertexInput) -> Varyings {
  let instance = instances[slotOf(input)];
  let rows = transformsOf(input.index, instance, instance).now;
  return project(transformVertex(morph(readVertex(input), input.index, instance), rows), instance);
}
