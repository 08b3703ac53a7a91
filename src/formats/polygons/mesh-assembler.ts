import { inBlocks, type Sliced } from '../../base/sliced.js';
import {
  allocateIndices,
  CORNERS_PER_PRIMITIVE,
  type Indices,
  type Mesh,
} from '../../geometry/mesh.js';
import { CornerTable } from './corner-table.js';
import { COLOR, Corners, NONE, NORMAL, POSITION, UV } from './corners.js';
import { Face } from './face.js';
import { IndexList } from './index-list.js';
import { addToRuns, type Batch, type Polygons } from './polygons.js';
import type { Span, VertexGatherer, VertexSource, Vertices } from './vertex-gatherer.js';

const NOT_FINITE = 'vertices that are not finite numbers were left out, with what they belong to';

export interface Assembled extends Omit<Vertices, keyof Mesh> {
  mesh: Mesh;
  /** The start and the end of each run of its corners that an offshoot draws instead. */
  handedOver?: number[];
}

/** A batch whose vertices have their numbers. */
interface Numbered extends Span {
  batch: Batch;
  firstIndex: number;
  indexCount: number;
  handedOver: number[];
}

/**
 * Turns batches of faces into indexed meshes, and uses up the polygons as it goes: first all the
 * corners become numbered vertices, then those get their values, and last the indices are unpacked.
 */
class MeshAssembler {
  readonly #face: Face;
  readonly #table: CornerTable;
  /** Of all the meshes, one after another. */
  readonly #vertices: Corners;
  readonly #indices: IndexList;
  // Of the corner that is being numbered.
  #position = NONE;
  #uv = NONE;
  #normal = NONE;
  #color = NONE;

  constructor(private readonly polygons: Polygons) {
    this.#face = new Face(polygons);
    this.#indices = new IndexList(polygons.context);
    const vertices = (this.#vertices = new Corners(polygons.context));
    this.#table = new CornerTable(
      polygons,
      (vertex) =>
        vertices.beside(this.#position, vertex, NORMAL) === this.#normal &&
        vertices.beside(this.#position, vertex, UV) === this.#uv &&
        vertices.beside(this.#position, vertex, COLOR) === this.#color,
    );
  }

  *assemble(
    batches: Batch[],
    isShaded: (batch: Batch) => boolean,
    gatherer: VertexGatherer,
  ): Sliced<Map<Batch, Assembled>> {
    const { polygons } = this;
    // For each batch, the first corner that a later one needs.
    const needed = batches.map(() => Infinity);
    for (let i = batches.length - 1; i > 0; i--) {
      const [face] = batches[i].runs;
      needed[i - 1] = Math.min(needed[i], face === undefined ? Infinity : polygons.faceStart(face));
    }
    const numbered: Numbered[] = [];
    for (const [i, batch] of batches.entries()) {
      const one = yield* this.#number(batch, isShaded(batch), needed[i]);
      if (one.count > 0) numbered.push(one);
      yield;
    }
    this.#table.release();
    polygons.releaseFaces();

    const gathered = yield* gatherer.gather(numbered, this.#vertices);
    this.#vertices.release();
    const assembled = new Map<Batch, Assembled>();
    for (const [i, one] of numbered.entries()) {
      const { attributes, bounds, ...colors } = gathered[i];
      const mesh: Mesh = { topology: one.batch.topology, attributes, bounds };
      if (one.indexCount > one.count) mesh.indices = yield* this.#unpackIndices(one);
      assembled.set(one.batch, { mesh, ...colors, handedOver: one.handedOver });
      yield;
    }
    this.#indices.release();
    return assembled;
  }

  #add(corner: number): void {
    const { corners } = this.polygons;
    const position = (this.#position = corners.get(corner, POSITION));
    this.#uv = corners.beside(position, corner, UV);
    this.#normal = corners.beside(position, corner, NORMAL);
    this.#color = corners.beside(position, corner, COLOR);
    const vertex = this.#table.numberAt(position);
    if (vertex === this.#vertices.length)
      this.#vertices.push(position, this.#uv, this.#normal, this.#color);
    this.#indices.push(vertex);
  }

  *#number(batch: Batch, withNormals: boolean, neededLater: number): Sliced<Numbered> {
    const { polygons } = this;
    const { topology } = batch;
    const face = this.#face;
    const indices = this.#indices;
    const first = this.#vertices.length;
    const firstIndex = indices.length;
    this.#table.restart();

    let flipped = false;
    const addTriangle = (a: number, b: number, c: number): void => {
      this.#add(a);
      this.#add(flipped ? c : b);
      this.#add(flipped ? b : c);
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
        if (topology === 'lines' && corner > start) this.#add(corner - 1);
        if (topology === 'points' || corner > start) this.#add(corner);
      }
    };
    const handedOver: number[] = [];
    const visit = face.visit(batch, () => {
      const before = indices.length;
      addFace();
      if ((polygons.offshootOf(face.index) ?? batch) === batch) return;
      for (let corner = before; corner < indices.length; corner++)
        addToRuns(handedOver, corner - firstIndex);
    });
    while (!visit.next().done) {
      polygons.corners.release(Math.min(face.start, neededLater));
      yield;
    }
    const count = this.#vertices.length - first;
    return {
      batch,
      first,
      count,
      withNormals,
      firstIndex,
      indexCount: indices.length - firstIndex,
      handedOver,
    };
  }

  *#unpackIndices({ first, count, firstIndex, indexCount }: Numbered): Sliced<Indices> {
    const list = this.#indices;
    const indices = allocateIndices(indexCount, count);
    yield* inBlocks(indexCount, (start, end) => {
      this.polygons.context.reserve((end - start) * indices.BYTES_PER_ELEMENT);
      for (let i = start; i < end; i++) indices[i] = list.get(firstIndex + i) - first;
      list.release(firstIndex + end);
    });
    return indices;
  }
}

/** Gives nothing for a batch with nothing to draw. */
export function assembleBatches(
  polygons: Polygons,
  gatherer: VertexGatherer,
  batches: Batch[],
  isShaded: (batch: Batch) => boolean,
): Sliced<Map<Batch, Assembled>> {
  return new MeshAssembler(polygons).assemble(batches, isShaded, gatherer);
}

/** The positions in their order, each with the normal and the UV of the same index. */
export function* assembleLoose(
  polygons: Polygons,
  gatherer: VertexGatherer,
): Sliced<Assembled | undefined> {
  const topology = polygons.loose;
  const size = CORNERS_PER_PRIMITIVE[topology];
  const total = polygons.positions.length / 3;
  /** The vertices before the first that is left out are not listed. */
  let unbroken = total;
  const later = new IndexList(polygons.context);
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
  const source: VertexSource = {
    get(vertex, slot) {
      const index = vertex < unbroken ? vertex : later.get(vertex - unbroken);
      return slot === COLOR ? Math.floor(index / size) : index;
    },
    floors: (slot) => (vertex) => (vertex < count ? source.get(vertex, slot) : Infinity),
  };
  const [{ attributes, bounds, ...colors }] = yield* gatherer.gather(
    [{ first: 0, count, withNormals }],
    source,
  );
  return { mesh: { topology, attributes, bounds }, ...colors };
}
