// Stands in for layers.wgsl in a plain metallic-roughness material.
fn readLayers(surface: ptr<function, Surface>, vertex: Vertex, frame: mat3x3f, gradients: Gradients) {}
