import { inBlocks, type Sliced } from '../../base/sliced.js';
import {
  allocateIndices,
  CORNERS_PER_PRIMITIVE,
  type Indices,
  type Mesh,
} from '../../geometry/mesh.js';
import { CornerTable } from './corner-table.js';
import { Face } from './face.js';
import { NumberList } from './number-list.js';
import { addToRuns, COLOR, NORMAL, UV, type Batch, type Polygons } from './polygons.js';
import type { IndexOf, VertexGatherer } from './vertex-gatherer.js';

const NOT_FINITE = 'vertices that are not finite numbers were left out, with what they belong to';

export interface Assembled {
  mesh: Mesh;
  /** Whether a vertex colour has an alpha below 1. */
  translucent: boolean;
  /** The start and the end of each run of its corners that an offshoot draws instead. */
  handedOver?: number[];
}

/** Turns batches of faces into indexed meshes. Gives nothing for a batch with nothing to draw. */
export class MeshAssembler {
  readonly #face: Face;
  readonly #table: CornerTable;
  readonly #indices: NumberList;

  constructor(
    private readonly polygons: Polygons,
    private readonly gatherer: VertexGatherer,
  ) {
    this.#face = new Face(polygons);
    this.#indices = new NumberList(Int32Array, polygons.context);
    this.#table = new CornerTable(polygons, (entry, corner) => {
      const known = this.#table.corners.get(entry);
      return (
        polygons.indexAt(known, UV) === polygons.indexAt(corner, UV) &&
        polygons.indexAt(known, NORMAL) === polygons.indexAt(corner, NORMAL) &&
        polygons.indexAt(known, COLOR) === polygons.indexAt(corner, COLOR)
      );
    });
  }

  *assemble(batch: Batch, withNormals: boolean): Sliced<Assembled | undefined> {
    const { polygons } = this;
    const { topology } = batch;
    const face = this.#face;
    const table = this.#table;
    table.clear();
    this.#indices.length = 0;

    let flipped = false;
    const add = (corner: number): void => this.#indices.push(table.numberOf(corner));
    const addTriangle = (a: number, b: number, c: number): void => {
      add(a);
      add(flipped ? c : b);
      add(flipped ? b : c);
    };
    const addFace = (): void => {
      const { start, size } = face;
      if (!face.isFinite) return polygons.context.warn('left-out', NOT_FINITE);
      if (topology === 'triangles') {
        if (size > 3 || withNormals) face.measure();
        flipped = withNormals && face.facesAway;
        return face.triangulate(addTriangle);
      }
      for (let corner = start; corner < start + size; corner++) {
        if (topology === 'lines' && corner > start) add(corner - 1);
        if (topology === 'points' || corner > start) add(corner);
      }
    };
    const handedOver: number[] = [];
    yield* face.visit(batch, () => {
      const first = this.#indices.length;
      addFace();
      if ((polygons.offshootOf(face.index) ?? batch) === batch) return;
      for (let corner = first; corner < this.#indices.length; corner++)
        addToRuns(handedOver, corner);
    });

    const count = table.corners.length;
    if (count === 0) return;
    const indexOf: IndexOf = (vertex, slot) => polygons.indexAt(table.corners.get(vertex), slot);
    const { translucent, ...vertices } = yield* this.gatherer.gather(count, indexOf, withNormals);
    const mesh: Mesh = { topology, ...vertices };
    if (this.#indices.length > count) mesh.indices = yield* this.#packIndices(count);
    return { mesh, translucent, handedOver };
  }

  /** The positions in their order, each with the normal and the UV of the same index. */
  *assembleLoose(): Sliced<Assembled | undefined> {
    const { polygons } = this;
    const topology = polygons.loose;
    const size = CORNERS_PER_PRIMITIVE[topology];
    const total = polygons.positions.length / 3;
    /** The vertices before the first that is left out are not listed. */
    let unbroken = total;
    const later = this.#indices;
    let withNormals = true;
    yield* inBlocks(total, (start, end) => {
      for (let first = start; first < end; first += size) {
        let finite = true;
        for (let i = first; i < first + size; i++) finite &&= polygons.isFinite(i);
        if (finite) {
          for (let i = first; first > unbroken && i < first + size; i++) later.push(i);
          withNormals &&= polygons.hasDirection(first);
        } else {
          unbroken = Math.min(unbroken, first);
          polygons.context.warn('left-out', NOT_FINITE);
        }
      }
    });
    const count = unbroken + later.length;
    if (count === 0) return;
    const indexOf: IndexOf = (vertex, slot) => {
      const index = vertex < unbroken ? vertex : later.get(vertex - unbroken);
      return slot === COLOR ? Math.floor(index / size) : index;
    };
    const { translucent, ...vertices } = yield* this.gatherer.gather(count, indexOf, withNormals);
    return { mesh: { topology, ...vertices }, translucent };
  }

  *#packIndices(vertexCount: number): Sliced<Indices> {
    const list = this.#indices;
    this.polygons.context.reserve(list.length * 4);
    const indices = allocateIndices(list.length, vertexCount);
    yield* inBlocks(list.length, (start, end) => {
      for (let i = start; i < end; i++) indices[i] = list.get(i);
    });
    return indices;
  }
}
