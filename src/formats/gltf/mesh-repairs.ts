import { vec3 } from 'gl-matrix';
import { inBlocks, type Sliced } from '../../base/sliced.js';
import { emptyBounds, includePoint } from '../../geometry/bounds.js';
import {
  allocateIndices,
  cornerCountOf,
  CORNERS_PER_PRIMITIVE,
  vertexCountOf,
  type Mesh,
} from '../../geometry/mesh.js';
import { areFinite } from './accessor-cache.js';
import type { GltfFile } from './gltf-file.js';
import type { Geometry } from './meshes.js';
import { isListMode, LINE_LOOP, TRIANGLE_FAN, type PrimitivePlan } from './primitive-plan.js';

const vertexAt = ({ indices }: Mesh, corner: number): number => indices?.[corner] ?? corner;
const isZero = (values: Float32Array, at: number): boolean =>
  values[at] === 0 && values[at + 1] === 0 && values[at + 2] === 0;

/** WebGPU has no fans or loops, and strips are turned to lists so that all else knows three kinds. */
function* toList(file: GltfFile, mesh: Mesh, { mode, place }: PrimitivePlan): Sliced {
  const given = cornerCountOf(mesh);
  const size = CORNERS_PER_PRIMITIVE[mesh.topology];
  const isList = isListMode(mode);
  if (isList && given % size === 0) return;
  if (isList) file.repaired(place, 'its last line or triangle is incomplete, and is dropped');
  const joined = given < size ? 0 : mode === LINE_LOOP ? given : given - size + 1;
  const count = isList ? Math.floor(given / size) : joined;
  const cornerOf = (shape: number, corner: number): number => {
    if (isList) return shape * size + corner;
    if (size === 2) return (shape + corner) % given;
    if (mode === TRIANGLE_FAN) return corner === 2 ? 0 : shape + corner + 1;
    // Every other triangle of a strip is turned over.
    return shape + (corner > 0 && shape % 2 ? 3 - corner : corner);
  };
  file.context.reserve(count * size * 4, place);
  const indices = allocateIndices(count * size, vertexCountOf(mesh));
  yield* inBlocks(indices.length, (start, end) => {
    for (let i = start; i < end; i++)
      indices[i] = vertexAt(mesh, cornerOf(Math.floor(i / size), i % size));
  });
  mesh.indices = indices;
}

/** Mends arrays once each, however many primitives share them. */
class Mender {
  readonly #mended = new Map<Float32Array, Float32Array>();

  constructor(private readonly file: GltfFile) {}

  /** `values`, or a copy of them to write to if any vector `isBroken`. */
  *#writable(
    values: Float32Array,
    size: number,
    isBroken: (at: number) => boolean,
    place: string,
  ): Sliced<Float32Array> {
    const known = this.#mended.get(values);
    if (known) return known;
    let broken = false;
    yield* inBlocks(values.length, (start, end) => {
      for (let at = start; at < end && !broken; at += size) broken = isBroken(at);
    });
    if (broken) this.file.context.reserve(values.byteLength, place);
    const mended = broken ? new Float32Array(values.length) : values;
    if (broken) {
      yield* inBlocks(values.length, (start, end) => {
        for (let i = start; i < end; i++) mended[i] = Number.isFinite(values[i]) ? values[i] : 0;
      });
    }
    this.#mended.set(values, mended);
    return mended;
  }

  /** Drops whatever touches a vertex that is nowhere. */
  *positions(mesh: Mesh, place: string): Sliced {
    const { position } = mesh.attributes;
    const isBroken = (at: number): boolean => !areFinite(position, at, at + 3);
    const mended = yield* this.#writable(position, 3, isBroken, place);
    if (mended === position) return;
    this.file.leftOut(place, 'some positions are NaN or Infinity');
    const size = CORNERS_PER_PRIMITIVE[mesh.topology];
    this.file.context.reserve(cornerCountOf(mesh) * 4, place);
    const indices = allocateIndices(cornerCountOf(mesh), vertexCountOf(mesh));
    const bounds = emptyBounds();
    let kept = 0;
    yield* inBlocks(indices.length, (start, end) => {
      for (let first = start; first < end; first += size) {
        let whole = true;
        for (let i = first; i < first + size; i++) whole &&= !isBroken(vertexAt(mesh, i) * 3);
        for (let i = first; whole && i < first + size; i++) {
          const at = (indices[kept++] = vertexAt(mesh, i)) * 3;
          includePoint(bounds, position[at], position[at + 1], position[at + 2]);
        }
      }
    });
    mesh.attributes.position = mended;
    mesh.indices = indices.subarray(0, kept);
    mesh.bounds = bounds;
  }

  /** A vertex without a normal takes that of a triangle it is in. */
  *normals(mesh: Mesh, place: string): Sliced {
    const { position, normal } = mesh.attributes;
    if (!normal) return;
    const mended = yield* this.#writable(normal, 3, (at) => isZero(normal, at), place);
    if (mended === normal) return;
    const corners = cornerCountOf(mesh);
    const face = vec3.create();
    const edge = vec3.create();
    const pointAt = (corner: number): Float32Array => {
      const at = vertexAt(mesh, corner) * 3;
      return position.subarray(at, at + 3);
    };
    let missing = 0;
    yield* inBlocks(corners, (start, end) => {
      for (let corner = start; corner < end; corner++) {
        const at = vertexAt(mesh, corner) * 3;
        if (!isZero(normal, at)) continue;
        missing++;
        if (mesh.topology === 'triangles') {
          const first = corner - (corner % 3);
          vec3.subtract(face, pointAt(first + 1), pointAt(first));
          vec3.subtract(edge, pointAt(first + 2), pointAt(first));
          vec3.normalize(face, vec3.cross(face, face, edge));
        }
        if (vec3.length(face) > 0.5) mended.set(face, at);
        else if (isZero(mended, at)) mended[at + 1] = 1;
      }
    });
    mesh.attributes.normal = mended;
    if (missing > 0) this.file.repaired(place, 'some normals have no length');
    if (missing === corners) {
      // The writer only held their place.
      delete mesh.attributes.normal;
      delete mesh.attributes.tangent;
    }
  }

  /** A few tangents without length are set across their normals. If most are so, all are dropped. */
  *tangents(mesh: Mesh, place: string): Sliced {
    const { normal, tangent } = mesh.attributes;
    if (!normal || !tangent) return;
    const mended = yield* this.#writable(tangent, 4, (at) => isZero(tangent, at), place);
    if (mended === tangent) return;
    let missing = 0;
    yield* inBlocks(cornerCountOf(mesh), (start, end) => {
      for (let corner = start; corner < end; corner++) {
        const vertex = vertexAt(mesh, corner);
        if (!isZero(tangent, vertex * 4)) continue;
        missing++;
        const [x, y] = [normal[vertex * 3], normal[vertex * 3 + 1]];
        const length = Math.hypot(x, y);
        mended.set(length > 0 ? [y / length, -x / length, 0, 1] : [1, 0, 0, 1], vertex * 4);
      }
    });
    mesh.attributes.tangent = mended;
    if (missing > 0) this.file.repaired(place, 'some tangents have no length');
    if (missing * 2 > cornerCountOf(mesh)) delete mesh.attributes.tangent;
  }
}

/** Makes each mesh a whole list of points, lines or triangles, with vertices that can be drawn. */
export function* regularize(file: GltfFile, geometries: Geometry[]): Sliced {
  const mender = new Mender(file);
  for (const geometry of geometries) {
    const { plan } = geometry;
    const mesh = geometry.mesh!;
    yield* toList(file, mesh, plan);
    yield* mender.positions(mesh, plan.place);
    yield* mender.normals(mesh, plan.place);
    yield* mender.tangents(mesh, plan.place);
    if (cornerCountOf(mesh) === 0) geometry.mesh = undefined;
    yield;
  }
}
