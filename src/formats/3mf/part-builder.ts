// Makes the meshes of a 3MF object, one for each material.
import { vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import { forEach, type Sliced } from '../../base/sliced.js';
import { boundsOfPositions, sizeOf } from '../../geometry/bounds.js';
import { allocateIndices, type Mesh } from '../../geometry/mesh.js';
import type { PartData } from '../../scene/model-data.js';
import { GrowingArray } from '../growing-array.js';
import type { Reading } from '../reading.js';
import { batchesOf, type Batch } from './batches.js';
import { beamMesh } from './beam-mesh.js';
import { coatsOf, type AlphaTest, type Coat } from './coats.js';
import type { Palette } from './palette.js';
import { NONE, type Beam, type ModelObject, type ModelPart } from './resources.js';
import type { SlicerProject } from './slicer-project.js';

/** How far each coat stands off the one below, as a share of their size, so that rays tell them apart. */
const COAT_GAP = 1e-4;

/** Moves each of a mesh's separate triangles along its normal. */
function lift(position: Float32Array, distance: number): void {
  for (let at = 0; at < position.length; at += 9) {
    const corners = [0, 3, 6].map((corner) => position.subarray(at + corner, at + corner + 3));
    const [a, b, c] = corners;
    const normal = vec3.cross([0, 0, 0], vec3.sub([0, 0, 0], b, a), vec3.sub([0, 0, 0], c, a));
    vec3.normalize(normal, normal);
    for (const corner of corners) vec3.scaleAndAdd(corner, corner, normal, distance);
  }
}

/** The material of a part that has none of its own is `NONE`. */
export class PartBuilder {
  /** For each vertex of the file, its latest copy. It is checked before it is used, so never cleared. */
  #copies = new Int32Array();
  readonly #sources;
  readonly #pindices;

  constructor(
    private readonly palette: Palette,
    private readonly dialect: SlicerProject['dialect'],
    private readonly hasAlpha: AlphaTest,
    private readonly reading: Reading,
  ) {
    this.#sources = new GrowingArray(Int32Array, reading);
    this.#pindices = new GrowingArray(Int32Array, reading);
  }

  /** Of the triangles in `range`, or of all of them and the beams. */
  *partsOf(part: ModelPart, object: ModelObject, range?: [number, number]): Sliced<PartData[]> {
    if (!object.mesh) return [];
    const count = object.mesh.indices.length / 3;
    const span: [number, number] = [range?.[0] ?? 0, Math.min((range?.[1] ?? count) + 1, count)];
    const { batches, positions } = yield* batchesOf(part, object, span, this.dialect, this.reading);
    const parts: PartData[] = [];
    for (const batch of batches) parts.push(...(yield* this.#partsOfBatch(part, batch, positions)));

    const beamsByMaterial = new Map<number, Beam[]>();
    for (const beam of range ? [] : object.beams) {
      const coat = this.#coats(part, beam.pid, beam.pindex)?.[0];
      const material = coat && !coat.texture ? this.palette.ofCoat(coat) : NONE;
      entryOf(beamsByMaterial, material, () => []).push(beam);
    }
    for (const [material, beams] of beamsByMaterial) {
      parts.push({ mesh: yield* beamMesh(beams, positions, this.reading), material });
    }
    return parts;
  }

  #coats(part: ModelPart, pid: number, index: number): Coat[] | undefined {
    if (pid === NONE) return undefined;
    const coats = coatsOf(part, pid, index, this.hasAlpha);
    if (!coats)
      this.reading.warn('left-out', 'it uses a property that it does not define', part.path);
    return coats;
  }

  *#partsOfBatch(part: ModelPart, batch: Batch, positions: Float32Array): Sliced<PartData[]> {
    const { pid, finish } = batch;
    const coats = this.#coats(part, pid, batch.pindices.values[0]);
    if (!coats || (finish >= 0 && part.groups.get(pid)!.kind !== 'layers')) {
      const painted = pid === NONE && finish > 0 ? this.palette.ofFilament(finish) : NONE;
      const material = coats ? this.palette.ofCoat(coats[0]) : painted;
      return [{ mesh: yield* this.#gather(batch, positions, 'vertex'), material }];
    }
    const parts: PartData[] = [];
    for (const [layer, coat] of coats.entries()) {
      const mesh = yield* this.#gather(batch, positions, layer === 0 ? 'property' : 'nothing');
      const blends = yield* this.#dress(mesh, (at) => this.#coats(part, pid, at)?.[layer] ?? coat);
      if (layer > 0) {
        lift(mesh.attributes.position, layer * COAT_GAP * Math.max(...sizeOf(mesh.bounds)));
        mesh.bounds = boundsOfPositions(mesh.attributes.position);
      }
      const white: Coat = { ...coat, color: [1, 1, 1, 1] };
      parts.push({ mesh, material: this.palette.ofCoat(white, blends || layer > 0) });
    }
    return parts;
  }

  /** A mesh of the vertices that a batch uses. Corners share a copy if they share `sharing`. */
  *#gather(
    { vertices, pindices }: Batch,
    positions: Float32Array,
    sharing: 'vertex' | 'property' | 'nothing',
  ): Sliced<Mesh> {
    if (this.#copies.length * 3 < positions.length) {
      this.#copies = new Int32Array(positions.length / 3);
    }
    const [copies, sources, copiedPindices] = [this.#copies, this.#sources, this.#pindices];
    sources.length = copiedPindices.length = 0;
    this.reading.reserve(vertices.length * 4);
    const corners = new Uint32Array(vertices.length);
    yield* forEach(corners.length, (corner) => {
      const vertex = vertices.values[corner];
      const pindex = sharing === 'vertex' ? 0 : pindices.values[corner];
      const copy = copies[vertex];
      const isCopied =
        sharing !== 'nothing' &&
        copy < sources.length &&
        sources.values[copy] === vertex &&
        copiedPindices.values[copy] === pindex;
      if (!isCopied) {
        copies[vertex] = sources.length;
        sources.push(vertex);
        copiedPindices.push(pindex);
      }
      corners[corner] = copies[vertex];
    });

    this.reading.reserve(sources.length * 12);
    const position = new Float32Array(sources.length * 3);
    yield* forEach(sources.length, (copy) => {
      for (let i = 0; i < 3; i++) position[copy * 3 + i] = positions[sources.values[copy] * 3 + i];
    });
    const narrow = allocateIndices(0, sources.length) instanceof Uint16Array;
    const indices = narrow ? new Uint16Array(corners) : corners;
    const bounds = boundsOfPositions(position);
    return { topology: 'triangles', attributes: { position }, indices, bounds };
  }

  /** Adds colours and UVs to the mesh last gathered. Gives whether any colour is see-through. */
  *#dress({ attributes }: Mesh, coatAt: (pindex: number) => Coat): Sliced<boolean> {
    const { length, values } = this.#pindices;
    this.reading.reserve(length * 24);
    const color = new Float32Array(length * 4);
    const uv = coatAt(values[0]).texture && new Float32Array(length * 2);
    let isWhite = true;
    let blends = false;
    yield* forEach(length, (vertex) => {
      const coat = coatAt(values[vertex]);
      color.set(coat.color, vertex * 4);
      if (coat.uv) uv?.set(coat.uv, vertex * 2);
      isWhite &&= coat.color.every((level) => level === 1);
      blends ||= coat.color[3] < 1;
    });
    if (!isWhite) attributes.color = color;
    if (uv) attributes.uv0 = uv;
    return blends;
  }
}
