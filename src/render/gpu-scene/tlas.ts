import { TimeSlicer } from '../../base/time-slicer.js';
import { ATTRIBUTE_NAMES, VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import { buildBvhInBackground } from '../../geometry/bvh/background.js';
import { BOX_SIZE, NODE_FIRST, NODE_SIZE } from '../../geometry/bvh/bvh.js';
import { DynamicBvh } from '../../geometry/bvh/dynamic-bvh.js';
import { triangleCountOf } from '../../geometry/mesh.js';
import { type IntegerEncoding, kindNumberOf } from '../../geometry/quantization.js';
import type { ArenaRange } from '../../gpu/arena.js';
import { geometryArena } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/resource-scope.js';
import { streamsOf } from '../../gpu/vertex-layout.js';
import { buildMeshBvhs } from '../../scene/build-mesh-bvhs.js';
import { type Blas, bvhArena, linkOf, packNodes, ROW } from './blas.js';
import { type Instance, slotCountOf } from './draw.js';
import type { GpuScene } from './gpu-scene.js';
import { isTraceable, type Leaf, type Source, TlasLeaves } from './tlas-leaves.js';

// The top level of the BVH: a tree over the scene's instances, each of which leads to a BLAS.
// shaders/tracing/traversal.wgsl describes the layout.

const SHAPE = { leafSize: 1, maxDepth: 24 };
const IN_WORLD_SPACE = 2 ** 31;
const ABSENT = 2 ** 32 - 1;
const SOURCE_LENGTH = ATTRIBUTE_NAMES.length * ROW;
/** A tree is built anew when more than this share of its leaves has changed, or more than this many. */
const MOST_CHANGED_SHARE = 1 / 4;
const MOST_CHANGED = 1024;
/** And once a ray meets this many times as many nodes as at first. */
const MOST_LOOSENING = 1.3;
/** What a triangle takes in a BLAS whose leaves are full. */
const LEAST_TRIANGLE_BYTES = 24;

/** How many leaves or sources there is room for, in a tree that is built with `count` of them. */
function roomFor(count: number, leafCount: number): number {
  return count + (count >> 3) + Math.min(leafCount >> 2, 16);
}

/** For each attribute, the word at which its first vertex starts, the words in a vertex, and its kind. */
function attributeRowsOf({ blas, streams, attributes, firstVertex }: Source): number[] {
  const words = ATTRIBUTE_NAMES.flatMap(() => [ABSENT, 0, 0, 0]);
  const set = (name: string, first: number, stride: number, kind = 0): unknown =>
    words.splice(ATTRIBUTE_NAMES.findIndex((it) => it === name) * ROW, 3, first, stride, kind);
  streamsOf(attributes).forEach(({ names, stride, encoding }, stream) => {
    let first = streams[stream].offset / 4 + firstVertex * stride;
    for (const name of names) {
      set(name, first, stride, encoding && kindNumberOf((encoding as IntegerEncoding).kind));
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

function vertexRangesOf({ blas: { posed }, streams }: Source): ArenaRange[] {
  return [...streams, posed?.positions, posed?.normals].filter((range) => range !== undefined);
}

function uploadsOf(sources: Source[]): Promise<unknown> {
  const ranges = sources.flatMap((source) => [source.blas.range, ...vertexRangesOf(source)]);
  return Promise.all(ranges.flatMap(({ loading }) => loading ?? []));
}

/** The scene's two-level BVH. It refers to the scene's own slots and vertices. */
export class Tlas implements Resource {
  /** Its nodes, then a row for each leaf, then the rows of each source. */
  #range?: ArenaRange;
  #tree!: DynamicBvh;
  #leafRoom = 0;
  #sourceRoom = 0;
  #loosenessWhenBuilt = 0;
  #insertions = 0;
  readonly #leaves: TlasLeaves;
  /** The instances that have yet to be put in their present place. */
  readonly #changed = new Set<Instance>();
  /** Sources that have come since the last build or update ended. */
  readonly #newSources = new Set<Source>();
  /** How many of its instances had left when the scene's `removals` were so many. */
  #counted = { gone: 0, removals: 0 };
  #located?: { trees: GPUBuffer; vertices: GPUBuffer; root: number };
  /** The arenas' versions when it was last written whole. */
  #writtenAt = '';

  constructor(
    private readonly gpu: Gpu,
    private readonly gpuScene: GpuScene,
  ) {
    this.#leaves = new TlasLeaves(gpu, gpuScene);
  }

  get bytes(): number {
    return this.#leaves.resources.bytes + (this.#range?.bytes ?? 0);
  }

  /** Whether most of its instances have left the scene, so that its BLASes are not worth keeping. */
  get obsolete(): boolean {
    const { byInstance } = this.#leaves;
    const { removals } = this.gpuScene;
    const mostGone = this.#counted.gone + removals - this.#counted.removals;
    if (2 * mostGone <= byInstance.size) return false;
    this.#counted = { gone: [...byInstance.keys()].filter(({ draw }) => !draw).length, removals };
    return 2 * this.#counted.gone > byInstance.size;
  }

  /**
   * Makes only the BLASes that nobody holds yet. Resolves to false if there is nothing to meet, or too
   * much. Abort it when the scene changes.
   */
  async build(signal: AbortSignal): Promise<boolean> {
    const { gpu, gpuScene } = this;
    const leaves = this.#leaves;
    const slicer = new TimeSlicer(signal);
    const instances = gpuScene.draws.flatMap((draw) => draw.instances).filter(isTraceable);
    if (!this.#canTake(instances)) return false;
    gpuScene.changed = this.#changed;
    this.#counted.removals = gpuScene.removals;
    await buildMeshBvhs(instances.map(({ mesh }) => mesh));
    await slicer.pause();
    const most = instances.reduce((sum, instance) => sum + slotCountOf(instance), 0);
    const boxes = new Float32Array(most * BOX_SIZE);
    for (const instance of instances) {
      const blases = instance.draw ? await leaves.blasesOf(instance, slicer) : [];
      signal.throwIfAborted();
      // It has left the scene, which is about to say so.
      if (!instance.draw) continue;
      for (const leaf of leaves.add(instance, blases))
        boxes.set(leaves.boxOf(leaf), leaf.id * BOX_SIZE);
    }
    const count = leaves.leafIds.end;
    if (count === 0) return false;
    const built = await buildBvhInBackground(boxes.slice(0, count * BOX_SIZE), SHAPE);
    signal.throwIfAborted();
    this.#leafRoom = roomFor(count, count);
    this.#sourceRoom = roomFor(leaves.sourceIds.end, count);
    this.#tree = new DynamicBvh(built, this.#leafRoom, SHAPE.maxDepth);
    this.#loosenessWhenBuilt = this.#tree.looseness;
    const bytes = this.#wordOfSource(this.#sourceRoom) * 4;
    await gpu.guardMemory(() => (this.#range = bvhArena(gpu).allocate(bytes)));
    await uploadsOf([...leaves.sources]);
    return this.gather();
  }

  /**
   * Takes out each instance that has changed, and puts it in where it now is. Resolves to false if a
   * new tree must be built instead. What is aborted is taken up by the next call.
   */
  async update(signal: AbortSignal): Promise<boolean> {
    if (this.gpuScene.changed === this.#changed && (await this.#placeChanged(signal))) return true;
    this.#stopFollowing();
    return false;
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
      const trees = treeArena.bufferOf(this.#treeRanges);
      const vertices = vertexArena.bufferOf(this.#vertexRanges);
      if (!trees || !vertices) return;
      this.#located = { trees, vertices, root: this.#range!.offset / 4 / ROW };
      this.#writeWhole();
      this.#writtenAt = versions;
    }
    return this.#located;
  }

  /** See `TraceBindings.items`. */
  *items(): Generator<{ instance: Instance; row: number; box: () => number[] }> {
    for (const [instance, leaves] of this.#leaves.byInstance) {
      for (const leaf of leaves) {
        const box = (): number[] => this.#leaves.boxOf(leaf);
        yield { instance, row: this.#wordOfLeaf(leaf.id) / ROW, box };
      }
    }
  }

  destroy(): void {
    this.#stopFollowing();
    this.#range?.destroy();
    this.#leaves.resources.release();
  }

  get #treeRanges(): ArenaRange[] {
    return [this.#range!, ...[...this.#leaves.sources].map(({ blas }) => blas.range)];
  }

  get #vertexRanges(): ArenaRange[] {
    return [...new Set([...this.#leaves.sources].flatMap(vertexRangesOf))];
  }

  #stopFollowing(): void {
    if (this.gpuScene.changed === this.#changed) this.gpuScene.changed = undefined;
  }

  /** Whether rays can read these. Trees that one binding could not hold are not even built. */
  #canTake(instances: Instance[]): boolean {
    // A split mesh is too large for one binding, and its pieces number their vertices anew.
    if (instances.some(({ mesh, draw }) => mesh.onUploaded || draw!.geometry.pieces)) return false;
    // Rigid copies of a mesh share a tree.
    const trees = new Map(instances.map((it) => [it.skin || it.morphed ? it : it.mesh, it.mesh]));
    const triangles = [...trees.values()].reduce((sum, mesh) => sum + triangleCountOf(mesh), 0);
    return triangles * LEAST_TRIANGLE_BYTES <= this.gpu.device.limits.maxStorageBufferBindingSize;
  }

  async #placeChanged(signal: AbortSignal): Promise<boolean> {
    const leaves = this.#leaves;
    const slicer = new TimeSlicer(signal);
    const changed = [...this.#changed];
    const slots = changed.reduce((sum, instance) => sum + slotCountOf(instance), 0);
    if (slots > Math.min(leaves.leafIds.used * MOST_CHANGED_SHARE, MOST_CHANGED)) return false;
    const present = changed.filter(isTraceable);
    const arrivals = present.filter((instance) => !leaves.byInstance.has(instance));
    if (!this.#canTake(arrivals)) return false;
    const { shapeVersion } = this.gpuScene;
    await buildMeshBvhs(arrivals.map(({ mesh }) => mesh));
    const blases: (Blas | undefined)[][] = [];
    for (const instance of present) {
      signal.throwIfAborted();
      blases.push(await leaves.blasesOf(instance, slicer));
    }
    signal.throwIfAborted();
    if (this.gpuScene.shapeVersion !== shapeVersion) return false;

    for (const instance of changed) this.#changed.delete(instance);
    const gone = changed.flatMap((instance) => leaves.remove(instance));
    const come = present.flatMap((instance, i) => leaves.add(instance, blases[i]));
    if (!this.#replaceLeaves(gone, come)) return false;
    leaves.dropUnused();
    this.#writeChanges(come);
    await uploadsOf([...this.#newSources]);
    signal.throwIfAborted();
    this.#newSources.clear();
    return true;
  }

  /** Returns whether the tree had room, and is still good. */
  #replaceLeaves(gone: Leaf[], come: Leaf[]): boolean {
    const [tree, leaves] = [this.#tree, this.#leaves];
    this.#insertions += come.length;
    return (
      // One large box, such as a floor's, can hide the decay of the rest from `looseness`.
      this.#insertions <= this.#leafRoom &&
      leaves.leafIds.end <= this.#leafRoom &&
      leaves.sourceIds.end <= this.#sourceRoom &&
      gone.every(({ id }) => tree.remove(id)) &&
      come.every((leaf) => tree.insert(leaf.id, leaves.boxOf(leaf))) &&
      tree.looseness <= this.#loosenessWhenBuilt * MOST_LOOSENING
    );
  }

  #wordOfLeaf(id: number): number {
    return this.#tree.links.length + id * ROW;
  }

  #wordOfSource(id: number): number {
    return this.#wordOfLeaf(this.#leafRoom) + id * SOURCE_LENGTH;
  }

  /** `positions` is the first word of its source's rows. */
  #rowOf({ slot, source: { id, blas } }: Leaf, positions: number): number[] {
    return [
      slot + (blas.posed ? IN_WORLD_SPACE : 0),
      blas.range.offset / 4 / ROW,
      positions,
      (this.#range!.offset / 4 + this.#wordOfSource(id)) / ROW,
    ];
  }

  #writeWhole(): void {
    const { sources, byInstance } = this.#leaves;
    const words = new Uint32Array(this.#range!.bytes / 4);
    packNodes(words, this.#tree, null);
    for (const source of sources) words.set(attributeRowsOf(source), this.#wordOfSource(source.id));
    for (const leaves of byInstance.values()) {
      for (const leaf of leaves) {
        const row = this.#rowOf(leaf, words[this.#wordOfSource(leaf.source.id)]);
        words.set(row, this.#wordOfLeaf(leaf.id));
      }
    }
    this.#write(0, words);
    this.#tree.touched.clear();
  }

  #writeChanges(come: Leaf[]): void {
    const { links, touched } = this.#tree;
    const { trees, vertices } = this.#located ?? {};
    for (const node of touched) {
      const at = node * NODE_SIZE;
      const words = links.slice(at, at + NODE_SIZE);
      words[NODE_FIRST] = linkOf(links, at);
      this.#write(at, words);
    }
    touched.clear();
    for (const leaf of come) {
      const { source } = leaf;
      const rows = Uint32Array.from(attributeRowsOf(source));
      this.#write(this.#wordOfSource(source.id), rows);
      this.#write(this.#wordOfLeaf(leaf.id), Uint32Array.from(this.#rowOf(leaf, rows[0])));
      this.#newSources.add(source);
      const elsewhere = vertexRangesOf(source).some(({ buffer }) => buffer !== vertices);
      if (elsewhere || source.blas.range.buffer !== trees) this.#writtenAt = '';
    }
  }

  #write(at: number, words: Uint32Array): void {
    const { buffer, offset } = this.#range!;
    this.gpu.device.queue.writeBuffer(buffer, offset + at * 4, words);
  }
}
