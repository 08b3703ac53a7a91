import { entryOf } from '../../base/maps.js';
import type { TimeSlicer } from '../../base/time-slicer.js';
import { identityMatrix } from '../../base/vectors.js';
import { emptyBounds, includeTransformed } from '../../geometry/bounds.js';
import { triangleCountOf } from '../../geometry/mesh.js';
import type { ArenaRange } from '../../gpu/arena.js';
import type { Gpu } from '../../gpu/gpu.js';
import { RangeAllocator } from '../../gpu/range-allocator.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { type Blas, holdBlas, holdPosedBlas } from './blas.js';
import { type Instance, slotCountOf } from './draw.js';
import type { GpuScene } from './gpu-scene.js';

/** Rounding may put a transformed vertex this far outside its box, as a share of its coordinates. */
const BOX_GROWTH = 1e-6;

/** A BLAS, and the vertices that go with it. */
export interface Source {
  readonly id: number;
  readonly blas: Blas;
  readonly streams: ArenaRange[];
  readonly attributes: number;
  readonly firstVertex: number;
  users: number;
}

/** One copy of an instance. */
export interface Leaf {
  readonly id: number;
  readonly slot: number;
  readonly source: Source;
}

const matrix = identityMatrix();

/** Whether rays can meet it. Edges hide next to nothing. */
export function isTraceable({ draw, node, mesh }: Instance): boolean {
  return (
    draw?.variant.topology === 'triangles' &&
    node.worldVisible &&
    !node.worldGhosted &&
    (triangleCountOf(mesh) > 0 || !!mesh.onUploaded)
  );
}

/** 1 for a matrix that can be inverted, 0 for one that flattens, and -1 for one that leaves nothing. */
function rankOf(m: number[]): number {
  const largest = Math.max(
    Math.hypot(m[0], m[1], m[2]),
    Math.hypot(m[4], m[5], m[6]),
    Math.hypot(m[8], m[9], m[10]),
  );
  const volume =
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
    m[1] * (m[4] * m[10] - m[6] * m[8]) +
    m[2] * (m[4] * m[9] - m[5] * m[8]);
  return largest > 0 ? Number(Math.abs(volume) > 1e-9 * largest ** 3) : -1;
}

/** The leaves of a TLAS, and what they lead to. Ids that were given up are used again. */
export class TlasLeaves {
  readonly byInstance = new Map<Instance, Leaf[]>();
  readonly sources = new Set<Source>();
  readonly leafIds = new RangeAllocator();
  readonly sourceIds = new RangeAllocator();
  readonly resources: ResourceScope;

  /** The source that each BLAS last got, and how many it has. */
  readonly #uses = new Map<Blas, { latest?: Source; count: number }>();
  /** Held, though perhaps without a source. */
  readonly #idle = new Set<Blas>();

  constructor(
    private readonly gpu: Gpu,
    private readonly gpuScene: GpuScene,
  ) {
    this.resources = new ResourceScope(gpu);
  }

  /** A BLAS for each copy that has any extent. It makes only those that nobody holds yet. */
  async blasesOf(instance: Instance, slicer: TimeSlicer): Promise<(Blas | undefined)[]> {
    const { gpu, resources } = this;
    const { instances, origin } = this.gpuScene;
    const { slot, skin, morphed, copies } = instance;
    const blases: (Blas | undefined)[] = [];
    let rigid: Blas | undefined;
    for (let copy = 0; copy < slotCountOf(instance); copy++) {
      const rank = rankOf(instances.matrixOf(slot + copy, matrix));
      if (rank < 0) continue;
      const blas =
        skin || morphed || rank === 0
          ? await holdPosedBlas(gpu, resources, instance, copies?.[copy] ?? 0, origin, slicer)
          : (rigid ??= await holdBlas(gpu, resources, instance, slicer));
      if (!this.#uses.has(blas)) this.#idle.add(blas);
      blases[copy] = blas;
      if (slicer.due) await slicer.pause();
    }
    return blases;
  }

  add(instance: Instance, blases: (Blas | undefined)[]): Leaf[] {
    const leaves: Leaf[] = [];
    blases.forEach((blas, copy) => {
      const source = this.#sourceFor(instance, blas!);
      source.users++;
      leaves.push({ id: this.leafIds.allocate(1), slot: instance.slot + copy, source });
    });
    this.byInstance.set(instance, leaves);
    return leaves;
  }

  /** Returns the leaves that it had. Their BLASes stay until `dropUnused`. */
  remove(instance: Instance): Leaf[] {
    const leaves = this.byInstance.get(instance) ?? [];
    this.byInstance.delete(instance);
    for (const { id, source } of leaves) {
      this.leafIds.free(id, 1);
      if (--source.users > 0) continue;
      this.sources.delete(source);
      this.sourceIds.free(source.id, 1);
      if (--this.#uses.get(source.blas)!.count > 0) continue;
      this.#uses.delete(source.blas);
      this.#idle.add(source.blas);
    }
    return leaves;
  }

  dropUnused(): void {
    for (const { key } of this.#idle) this.resources.drop(key);
    this.#idle.clear();
  }

  /** The smallest x, y and z around a leaf, then the largest. */
  boxOf({ slot, source: { blas } }: Leaf): number[] {
    const box = blas.posed ? blas.bounds : emptyBounds();
    if (!blas.posed)
      includeTransformed(box, blas.bounds, this.gpuScene.instances.matrixOf(slot, matrix));
    const corners = [0, 0, 0, 0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const growth = (Math.abs(box.min[axis]) + Math.abs(box.max[axis])) * BOX_GROWTH;
      corners[axis] = box.min[axis] - growth;
      corners[axis + 3] = box.max[axis] + growth;
    }
    return corners;
  }

  /** Only instances of one geometry share a source, since that of another draw may go first. */
  #sourceFor({ draw, firstVertex }: Instance, blas: Blas): Source {
    const { streams } = draw!.geometry;
    const use = entryOf(this.#uses, blas, () => ({ count: 0 }));
    if (use.latest?.users && use.latest.streams === streams) return use.latest;
    const { attributes } = draw!.variant;
    const id = this.sourceIds.allocate(1);
    this.sources.add((use.latest = { id, blas, streams, attributes, firstVertex, users: 0 }));
    this.#idle.delete(blas);
    use.count++;
    return use.latest;
  }
}
