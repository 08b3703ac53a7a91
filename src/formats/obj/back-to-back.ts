// SketchUp and others give a surface two looks by writing each face twice, once for each side. Drawn
// two-sided, as other faces are, the two would fight over the same pixels.
import { entryOf } from '../../base/maps.js';
import { inBlocks, type Sliced } from '../../base/sliced.js';
import { POSITION, UV } from '../polygons/corners.js';
import { Face } from '../polygons/face.js';
import { free } from '../polygons/paged-list.js';
import type { Batch, Offshoot, Polygons } from '../polygons/polygons.js';

/** Comparing two faces takes the square of this. */
const MAX_CORNERS = 256;
/** Bounds the work where a file repeats one face many times. */
const MAX_PROBES = 32;

/** Equal for equal points, since the two sides may each have their own vertices. */
function* hashPositions({ positions }: Polygons): Sliced<Int32Array> {
  const hashes = new Int32Array(positions.length / 3);
  const point = new Float64Array(3);
  const number = new Float64Array(1);
  const bits = new Int32Array(number.buffer);
  yield* inBlocks(hashes.length, (start, end) => {
    for (let position = start; position < end; position++) {
      let hash = 0;
      positions.read(position, point);
      for (let axis = 0; axis < 3; axis++) {
        // Adding 0 makes 0 of -0.
        number[0] = point[axis] + 0;
        for (let half = 0; half < 2; half++) {
          hash = Math.imul(hash ^ bits[half], 0x9e3779b1);
          hash ^= hash >>> 15;
        }
      }
      hashes[position] = hash;
    }
  });
  return hashes;
}

/** Tells whether two faces cover each other, face opposite ways and look different. */
class SideComparer {
  readonly #faces: [Face, Face];
  readonly #points = new Float64Array(6);

  constructor(
    private readonly polygons: Polygons,
    private readonly batchOf: (face: number) => Batch,
  ) {
    this.#faces = [new Face(polygons), new Face(polygons)];
  }

  areSides(first: number, second: number): boolean {
    const { polygons } = this;
    const [a, b] = this.#faces;
    a.moveTo(first);
    b.moveTo(second);
    if (a.size !== b.size) return false;
    const [material, other] = [first, second].map((face) =>
      polygons.materials.get(this.batchOf(face).material),
    );
    let differ = material !== other;
    for (let corner = a.start; corner < a.start + a.size; corner++) {
      let match = b.start;
      while (match < b.start + b.size && !this.#coincide(corner, match)) match++;
      if (match === b.start + b.size) return false;
      differ ||= !!material?.hasColorMap && !this.#shareUv(corner, match);
    }
    if (!differ) return false;
    const [signA, signB] = this.#faces.map((face) => {
      face.measure();
      return face.hasNormals && face.facesAway ? -1 : 1;
    });
    return signA * signB * a.normal.reduce((dot, part, i) => dot + part * b.normal[i], 0) < 0;
  }

  #coincide(first: number, second: number): boolean {
    const { polygons } = this;
    const points = this.#points;
    polygons.positions.read(polygons.indexAt(first, POSITION), points);
    polygons.positions.read(polygons.indexAt(second, POSITION), points, 3);
    return points[0] === points[3] && points[1] === points[4] && points[2] === points[5];
  }

  /** Whether two corners have equal UVs, or both have none. */
  #shareUv(first: number, second: number): boolean {
    const { polygons } = this;
    const { uvs } = polygons;
    const a = polygons.indexAt(first, UV) * 2;
    const b = polygons.indexAt(second, UV) * 2;
    if (Math.min(a, b) < 0 || Math.max(a, b) >= uvs.length) return a === b;
    return uvs.get(a) === uvs.get(b) && uvs.get(a + 1) === uvs.get(b + 1);
  }
}

/** Gives a 1 for each face that has another on its back, or nothing if none has. */
function* findBacked(polygons: Polygons, batches: Batch[]): Sliced<Uint8Array | undefined> {
  const { context, positions, faceEnds } = polygons;
  const count = faceEnds.length;
  const slots = 2 ** Math.ceil(Math.log2(count * 1.5));
  const BatchIndices = batches.length <= 2 ** 8 ? Uint8Array : Uint32Array;
  const bytes =
    slots * 4 + count * (1 + BatchIndices.BYTES_PER_ELEMENT) + (positions.length / 3) * 4;
  context.reserve(bytes);
  const positionHashes = yield* hashPositions(polygons);
  const hashOf = (index: number): number => {
    let hash = 0;
    for (
      let corner = polygons.faceStart(index), end = faceEnds.get(index);
      corner < end;
      corner++
    ) {
      hash = (hash + positionHashes[polygons.indexAt(corner, POSITION)]) | 0;
    }
    return hash;
  };
  // Open addressing. The low bits of a slot hold a face plus one, and the rest are of its hash.
  const table = new Int32Array(slots);
  const lowBits = slots - 1;
  const batchIndices = new BatchIndices(count);
  const comparer = new SideComparer(
    polygons,
    (face) => polygons.offshootOf(face) ?? batches[batchIndices[face]],
  );
  const face = new Face(polygons);
  let backed: Uint8Array | undefined;
  for (const [batchIndex, batch] of batches.entries()) {
    yield* face.visit(batch, () => {
      const { index, size } = face;
      if (size < 3 || size > MAX_CORNERS) return;
      const hash = hashOf(index);
      batchIndices[index] = batchIndex;
      for (let probe = 0; probe < MAX_PROBES; probe++) {
        const slot = (hash + probe) & lowBits;
        const other = (table[slot] & lowBits) - 1;
        if (other < 0) {
          table[slot] = (hash & ~lowBits) | (index + 1);
          return;
        }
        if ((table[slot] ^ hash) & ~lowBits || hashOf(other) !== hash) continue;
        if (!comparer.areSides(other, index)) continue;
        backed ??= new Uint8Array(count);
        backed[other] = backed[index] = 1;
      }
    });
  }
  [positionHashes, table, batchIndices].forEach(free);
  context.reserve(-bytes);
  return backed;
}

/** Makes faces that lie back to back one-sided. Other faces of their materials stay two-sided. */
export function* separateSides(polygons: Polygons): Sliced {
  const surfaces = polygons.groups.flatMap((group) =>
    [...group.batches.values()]
      .filter(({ topology }) => topology === 'triangles')
      .map((batch) => ({ group, batch })),
  );
  const backed = yield* findBacked(
    polygons,
    surfaces.map(({ batch }) => batch),
  );
  if (!backed) return;
  const face = new Face(polygons);
  for (const { group, batch } of surfaces) {
    const withBareBacks = new Set<Batch>();
    yield* face.visit(batch, () => {
      if (!backed[face.index]) withBareBacks.add(polygons.offshootOf(face.index) ?? batch);
    });
    const oneSided = new Map<Batch, Offshoot>();
    yield* face.visit(batch, () => {
      if (!backed[face.index]) return;
      const offshoot = polygons.offshootOf(face.index);
      let owner = offshoot ?? batch;
      if (withBareBacks.has(owner)) {
        const heir = entryOf(oneSided, owner, () =>
          polygons.addOffshoot(batch, offshoot?.group ?? group, owner.material),
        );
        polygons.handOver(face.index, heir);
        owner = heir;
      }
      owner.oneSided = true;
    });
  }
}
