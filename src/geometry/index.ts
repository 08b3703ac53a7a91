// The `taos-model/geometry` entry: pure functions on typed arrays, with no DOM or GPU.

export type { Vec2, Vec3, Vec4 } from '../base/vectors.js';
export { VERTEX_ATTRIBUTES, type AttributeName } from './attributes.js';
export type { Bounds } from './bounds.js';
export type { Mesh, Submesh } from './mesh.js';
export { unwrap, type GeometryError, type Result } from './result.js';

export { box } from './solids/box.js';
export { capsule } from './solids/capsule.js';
export { cone } from './solids/cone.js';
export { cylinder } from './solids/cylinder.js';
export { extrusion, type ExtrusionOptions } from './solids/extrusion.js';
export { plane } from './solids/plane.js';
export { revolution } from './solids/revolution.js';
export { sphere } from './solids/sphere.js';
export { sweep } from './solids/sweep.js';
export { torus } from './solids/torus.js';

export { boundingBox, boundingCircle, type FlatPose } from './flat/flat-bounds.js';
export type { FlatMesh } from './flat/flat-mesh.js';
export { ring } from './flat/ring.js';
export { annulus, circle, ellipse, sector, segment, stadium } from './flat/round.js';
export { line, polygon, polyline, rectangle, rhombus, triangle } from './flat/straight.js';

export { featureEdges, wireframe } from './edges.js';
export { generateTangents } from './mikktspace.js';
export { extractSubmesh } from './submesh.js';
export { validateMesh, type MeshInput } from './validate.js';

export { MeshBuilder } from './builder/mesh-builder.js';
export type { Placement } from './builder/placement.js';
