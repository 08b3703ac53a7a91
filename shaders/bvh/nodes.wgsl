// The layouts of src/geometry/bvh/. A shader binds them itself, along with its triangles.

const BVH_MAX_DEPTH = 40;

// Node 0 is the root. A leaf holds `count` triangles from `first` on. An inner node has a count of
// 0, and its children are nodes `first` and `first + 1`.
struct BvhNode {
  low: vec3f,
  first: u32,
  high: vec3f,
  count: u32,
}

// The surface below the node of the same index.
struct BvhPatch {
  centroid: vec3f,
  radius: f32,
  // The sum of the triangles' normals times their areas.
  areaNormal: vec3f,
  // How far the triangles reach from the centroid along that sum, to either side.
  thickness: f32,
}
