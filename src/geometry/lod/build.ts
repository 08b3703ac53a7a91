// Shares out the building of levels of detail. A large mesh goes in sections, and then what is left
// of those, round by round, until one job can take it all.
import { nextTask, TimeSlicer } from '../../base/time-slicer.js';
import { type Mesh, triangleCountOf } from '../mesh.js';
import type { LodJob, LodResult } from './hierarchy.js';
import { type Patch, Renumbering, trianglesIn } from './patch.js';
import { attributesOf, mortonOrder, patchOf } from './sections.js';

const SECTION_TRIANGLES = 2 ** 17;
/** Small meshes travel together, until they have this many triangles. */
const BATCH_TRIANGLES = 2 ** 14;

export type LodWorker = (jobs: LodJob[]) => Promise<LodResult[]>;

/** Cuts `length` items into `count` even runs, and maps each. */
function inRuns<Run>(length: number, count: number, map: (from: number, to: number) => Run): Run[] {
  const cut = (run: number): number => Math.round((run * length) / count);
  return Array.from({ length: count }, (_, run) => map(cut(run), cut(run + 1)));
}

function inBatches(meshes: Mesh[]): Mesh[][] {
  const batches: Mesh[][] = [];
  let triangles = Infinity;
  for (const mesh of meshes) {
    if (triangles >= BATCH_TRIANGLES) {
      batches.push([]);
      triangles = 0;
    }
    batches.at(-1)!.push(mesh);
    triangles += triangleCountOf(mesh);
  }
  return batches;
}

class Build {
  readonly blocks = new Map<Mesh, Uint32Array[]>();
  readonly #renumbering = new Renumbering();
  readonly #waiting: ((worker: LodWorker) => void)[] = [];
  readonly #slicer: TimeSlicer;
  #sorting: Promise<Uint32Array> = Promise.resolve(new Uint32Array(0));

  constructor(
    private readonly idle: LodWorker[],
    private readonly signal?: AbortSignal,
  ) {
    this.#slicer = new TimeSlicer(signal);
  }

  async small(meshes: Mesh[]): Promise<void> {
    const results = await this.#run(() =>
      meshes.map((mesh) => ({
        attributes: attributesOf(mesh),
        patches: [patchOf(mesh, this.#renumbering)],
        whole: true,
        last: true,
      })),
    );
    meshes.forEach((mesh, number) => this.blocks.set(mesh, [results[number].block!]));
  }

  async large(mesh: Mesh): Promise<void> {
    const attributes = attributesOf(mesh);
    // One at a time, so that the page gets its turns.
    const order = await (this.#sorting = this.#sorting.then(() =>
      this.#slicer.run(mortonOrder(mesh)),
    ));
    let count = Math.ceil(order.length / SECTION_TRIANGLES);
    let sections = inRuns(order.length, count, (from, to) => (): Patch[] => [
      patchOf(mesh, this.#renumbering, order.subarray(from, to)),
    ]);
    const blocks: Uint32Array[] = [];
    for (let last = false; sections.length > 0;) {
      const whole = count === 1;
      const rounds = sections.map((patches) =>
        this.#run(() => [{ attributes, patches: patches(), whole, last }]),
      );
      const results = (await Promise.all(rounds)).flat();
      blocks.push(...results.flatMap(({ block }) => (block ? [block] : [])));
      const roots = results.flatMap((result) => result.roots);
      const next = Math.ceil(trianglesIn(roots) / SECTION_TRIANGLES);
      // A mesh that is mostly open edges hardly shrinks, and stays in sections.
      last = next === 1 || next > count / 2;
      count = next;
      sections = inRuns(roots.length, count, (from, to) => (): Patch[] => roots.slice(from, to));
    }
    this.blocks.set(mesh, blocks);
  }

  /** The jobs are made only once a worker is free, so that few copies exist at a time. */
  async #run(makeJobs: () => LodJob[]): Promise<LodResult[]> {
    const worker =
      this.idle.pop() ?? (await new Promise<LodWorker>((take) => this.#waiting.push(take)));
    await nextTask();
    this.signal?.throwIfAborted();
    // After a failure the worker is not handed on, which ends the build.
    const results = await worker(makeJobs());
    const take = this.#waiting.shift();
    if (take) take(worker);
    else this.idle.push(worker);
    return results;
  }
}

/** The blocks of each mesh, as layout.ts describes them. Each mesh must have a triangle. */
export async function buildLods(
  meshes: Mesh[],
  workers: LodWorker[],
  signal?: AbortSignal,
): Promise<Map<Mesh, Uint32Array[]>> {
  const build = new Build([...workers], signal);
  const isLarge = (mesh: Mesh): boolean => triangleCountOf(mesh) > SECTION_TRIANGLES;
  const small = inBatches(meshes.filter((mesh) => !isLarge(mesh)));
  const large = meshes.filter(isLarge).map((mesh) => build.large(mesh));
  await Promise.all([...large, ...small.map((batch) => build.small(batch))]);
  return build.blocks;
}
