import { TimeSlicer } from '../../base/time-slicer.js';
import { identityMatrix } from '../../base/vectors.js';
import { ATTRIBUTE_NAMES, VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import {
  clearBounds,
  emptyBounds,
  includeBounds,
  includeTransformed,
} from '../../geometry/bounds.js';
import { buildBvhInBackground } from '../../geometry/bvh/background.js';
import { BOX_SIZE, type Bvh } from '../../geometry/bvh/bvh.js';
import { triangleCountOf } from '../../geometry/mesh.js';
import type { ArenaRange } from '../../gpu/arena.js';
import { geometryArena } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Resource, ResourceScope } from '../../gpu/resource-scope.js';
import { streamsOf } from '../../gpu/vertex-layout.js';
import { buildMeshBvhs } from '../../scene/build-mesh-bvhs.js';
import { type Blas, bvhArena, holdBlas, holdPosedBlas, packNodes, ROW } from './blas.js';
import { type Instance, slotCountOf } from './draw.js';
import type { GpuScene } from './gpu-scene.js';

// The top level of the BVH: a tree over the scene's instances, each of which leads to a BLAS.
// shaders/tracing/traversal.wgsl describes the layout.

const SHAPE = { leafSize: 1, maxDepth: 24 };
const IN_WORLD_SPACE = 2 ** 31;
const ABSENT = 2 ** 32 - 1;
/** Rounding may put a transformed vertex this far outside its box, as a share of its coordinates. */
const BOX_GROWTH = 1e-6;

/** A BLAS, and the vertices that go with it. */
interface Source {
  blas: Blas;
  streams: ArenaRange[];
  attributes: number;
  firstVertex: number;
}

/** The instances that rays can meet. Edges hide next to nothing. */
export function traceableInstancesOf({ draws }: GpuScene): Instance[] {
  return draws
    .filter(({ variant }) => variant.topology === 'triangles')
    .flatMap(({ instances }) => instances)
    .filter(({ node }) => node.worldVisible);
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

/** For each attribute, the float at which its first vertex starts and the floats in a vertex. */
function attributeRowsOf({ blas, streams, attributes, firstVertex }: Source): number[] {
  const words = ATTRIBUTE_NAMES.flatMap(() => [ABSENT, 0, 0, 0]);
  const set = (name: string, first: number, stride: number): unknown =>
    words.splice(ATTRIBUTE_NAMES.findIndex((it) => it === name) * ROW, 2, first, stride);
  streamsOf(attributes).forEach(({ names, stride }, stream) => {
    let first = streams[stream].offset / 4 + firstVertex * stride;
    for (const name of names) {
      set(name, first, stride);
      first += VERTEX_ATTRIBUTES[name].components;
    }
  });
  if (blas.posed) {
    const { positions, normals } = blas.posed;
    set('position', positions.offset / 4, 3);
    set('normal', normals ? normals.offset / 4 : ABSENT, 3);
    set('tangent', ABSENT, 0);
  }
  return words;
}

/** The scene's two-level BVH as of one `version`. It refers to the scene's own slots and vertices. */
export class Tlas implements Resource {
  #range?: ArenaRange;
  #tree!: Bvh;
  /** For each leaf, its slot and its source. */
  readonly #slots: number[] = [];
  readonly #leafSources: number[] = [];
  readonly #sources: Source[] = [];
  readonly #resources: ResourceScope;
  #instances: Instance[] = [];
  #writtenAt = '';

  constructor(private readonly gpu: Gpu) {
    this.#resources = new ResourceScope(gpu);
  }

  get bytes(): number {
    return this.#resources.bytes + (this.#range?.bytes ?? 0);
  }

  /** Whether most of its instances have left the scene, so that its BLASes are not worth keeping. */
  get obsolete(): boolean {
    return 2 * this.#instances.filter(({ draw }) => draw).length < this.#instances.length;
  }

  /**
   * Makes only the BLASes that nobody holds yet. Resolves to false if there is nothing to meet, or too
   * much for a binding. Abort it when the scene changes.
   */
  async build(gpuScene: GpuScene, signal: AbortSignal): Promise<boolean> {
    const slicer = new TimeSlicer(signal);
    const instances = traceableInstancesOf(gpuScene).filter(
      ({ mesh }) => triangleCountOf(mesh) > 0,
    );
    this.#instances = instances;
    await buildMeshBvhs(instances.map(({ mesh }) => mesh));
    await slicer.pause();
    const boxes = await this.#placeLeaves(gpuScene, instances, slicer, signal);
    if (this.#slots.length === 0) return false;
    this.#tree = await buildBvhInBackground(boxes, SHAPE);
    signal.throwIfAborted();
    const rows = this.#slots.length + this.#sources.length * ATTRIBUTE_NAMES.length;
    const bytes = (this.#tree.links.length + rows * ROW) * 4;
    await this.gpu.guardMemory(() => (this.#range = bvhArena(this.gpu).allocate(bytes)));
    await Promise.all(
      [...this.#treeRanges, ...this.#vertexRanges].flatMap(({ loading }) => loading ?? []),
    );
    return this.gather();
  }

  /** Brings the trees into one buffer, and the vertices into another. False if they do not fit. */
  async gather(): Promise<boolean> {
    const { gpu } = this;
    return (
      (await geometryArena(gpu).gather(this.#vertexRanges)) &&
      bvhArena(gpu).gather(this.#treeRanges)
    );
  }

  /** What to bind, and the row of the root. Nothing if a move in an arena calls for `gather`. */
  locate(): { trees: GPUBuffer; vertices: GPUBuffer; root: number } | undefined {
    const [treeArena, vertexArena] = [bvhArena(this.gpu), geometryArena(this.gpu)];
    const versions = `${treeArena.version} ${vertexArena.version}`;
    if (versions !== this.#writtenAt) {
      if (!treeArena.bufferOf(this.#treeRanges) || !vertexArena.bufferOf(this.#vertexRanges))
        return;
      this.#write();
      this.#writtenAt = versions;
    }
    const { buffer, offset } = this.#range!;
    const [{ blas, streams }] = this.#sources;
    return {
      trees: buffer,
      vertices: (blas.posed?.positions ?? streams[0]).buffer,
      root: offset / 4 / ROW,
    };
  }

  destroy(): void {
    this.#range?.destroy();
    this.#resources.release();
  }

  get #treeRanges(): ArenaRange[] {
    return [this.#range!, ...this.#sources.map(({ blas }) => blas.range)];
  }

  get #vertexRanges(): ArenaRange[] {
    const ranges = this.#sources.flatMap(({ blas, streams }) => [
      ...streams,
      blas.posed?.positions,
      blas.posed?.normals,
    ]);
    return [...new Set(ranges)].filter((range) => range !== undefined);
  }

  /** Returns a box for each leaf. */
  async #placeLeaves(
    gpuScene: GpuScene,
    instances: Instance[],
    slicer: TimeSlicer,
    signal: AbortSignal,
  ): Promise<Float32Array> {
    const { gpu } = this;
    const boxes = new Float32Array(
      instances.reduce((sum, it) => sum + slotCountOf(it), 0) * BOX_SIZE,
    );
    const rigidSources = new Map<Instance['mesh'], number>();
    const matrix = identityMatrix();
    const box = emptyBounds();
    for (const instance of instances) {
      const { draw, mesh, skin, morphed, copies, firstVertex } = instance;
      // It has left the scene, which is about to say so.
      if (!draw) continue;
      const { streams } = draw.geometry;
      const addSource = (blas: Blas): number =>
        this.#sources.push({ blas, streams, attributes: draw.variant.attributes, firstVertex }) - 1;
      for (let copy = 0; copy < slotCountOf(instance); copy++) {
        const slot = instance.slot + copy;
        const rank = rankOf(gpuScene.instances.matrixOf(slot, matrix));
        if (rank < 0) continue;
        let source = rigidSources.get(mesh);
        clearBounds(box);
        if (skin || morphed || rank === 0) {
          const blas = await holdPosedBlas(
            gpu,
            this.#resources,
            instance,
            copies?.[copy] ?? 0,
            gpuScene.origin,
            slicer,
          );
          source = addSource(blas);
          includeBounds(box, blas.bounds);
        } else {
          source ??= addSource(await holdBlas(gpu, this.#resources, instance, slicer));
          rigidSources.set(mesh, source);
          includeTransformed(box, this.#sources[source].blas.bounds, matrix);
        }
        signal.throwIfAborted();
        for (let axis = 0, at = this.#slots.length * BOX_SIZE; axis < 3; axis++) {
          const growth = (Math.abs(box.min[axis]) + Math.abs(box.max[axis])) * BOX_GROWTH;
          boxes[at + axis] = box.min[axis] - growth;
          boxes[at + 3 + axis] = box.max[axis] + growth;
        }
        this.#slots.push(slot);
        this.#leafSources.push(source);
        if (slicer.due) await slicer.pause();
      }
    }
    return boxes.slice(0, this.#slots.length * BOX_SIZE);
  }

  #write(): void {
    const { links, order } = this.#tree;
    const { buffer, offset, bytes } = this.#range!;
    const words = new Uint32Array(bytes / 4);
    packNodes(words, this.#tree, null);
    const firstSource = links.length + order.length * ROW;
    const sourceAt = (source: number): number =>
      firstSource + source * ATTRIBUTE_NAMES.length * ROW;
    this.#sources.forEach((source, index) => words.set(attributeRowsOf(source), sourceAt(index)));
    order.forEach((leaf, place) => {
      const source = this.#leafSources[leaf];
      const { range, posed } = this.#sources[source].blas;
      const at = links.length + place * ROW;
      words[at] = this.#slots[leaf] + (posed ? IN_WORLD_SPACE : 0);
      words[at + 1] = range.offset / 4 / ROW;
      words[at + 2] = words[sourceAt(source)];
      words[at + 3] = (offset / 4 + sourceAt(source)) / ROW;
    });
    this.gpu.device.queue.writeBuffer(buffer, offset, words);
  }
}
