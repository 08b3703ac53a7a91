import { messageOf } from '../../base/errors.js';
import { nextTask } from '../../base/time-slicer.js';
import { isReleased } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { idOf } from '../../base/identity.js';
import type { Material } from '../../scene/material.js';
import { sceneBvhOf } from '../../scene/scene-bvh.js';
import {
  isSameGeometry,
  type Snapshot,
  takeSnapshot,
  triangleCountOf,
} from '../../scene/snapshot.js';
import type { GpuScene } from '../gpu-scene/gpu-scene.js';
import type { Frame } from '../frame.js';
import type { TraceBindings } from './gi-buffer.js';
import type { Inputs } from '../resources.js';
import { SkyTable } from './sky-table.js';
import {
  isVolume,
  mappingsOf,
  type MaterialUse,
  thumbnailPipeline,
  TracedMaterials,
} from './traced-materials.js';
import { TracedTriangles } from './traced-triangles.js';
import type { TracingKernels } from './tracing-kernels.js';

export function warnOfFailure({ warn }: Frame, error: unknown): void {
  const message = `Still pictures go without traced light: ${messageOf(error)}`;
  warn({ code: 'quality-reduced', message });
}

function canTrace(gpu: Gpu, gpuScene: GpuScene): boolean {
  let triangles = 0;
  for (const { placements } of gpuScene.draws) {
    for (const { node, mesh, instances } of placements) {
      if (!node.worldVisible) continue;
      if (isReleased(mesh)) return false;
      triangles += triangleCountOf(mesh) * (instances?.length ?? 1);
    }
  }
  return triangles > 0 && triangles <= gpu.profile.tracing.mostTriangles;
}

/** The distinct uses of materials, and which of them each part of the snapshot has. */
function usesIn(snapshot: Snapshot): { uses: MaterialUse[]; rows: number[] } {
  const uses: MaterialUse[] = [];
  const known = [new Map<Material, number>(), new Map<Material, number>()];
  const rows = snapshot.map(({ node, part: { material } }) => {
    const framed = node.worldFramed;
    const rowOf = known[Number(framed)];
    if (!rowOf.has(material)) rowOf.set(material, uses.push({ material, framed }) - 1);
    return rowOf.get(material)!;
  });
  return { uses, rows };
}

/** All that is written into the triangles, apart from their shape. */
function surfaceKeyOf(uses: readonly MaterialUse[], rows: readonly number[]): string {
  const layouts = uses.map(({ material }) => [isVolume(material), mappingsOf(material)]);
  return JSON.stringify([rows, layouts]);
}

/** The scene as rays see it. It is made when first wanted, and again only where it has changed. */
export class TracedScene {
  readonly #resources: ResourceScope;
  #materials?: TracedMaterials;
  #geometry?: { triangles: TracedTriangles; snapshot: Snapshot; key: string };
  #loading?: AbortController;
  #state: 'loading' | 'ready' | 'untraceable' = 'loading';
  #contentVersion = -1;
  #structureVersion = -1;

  constructor(private readonly gpu: Gpu) {
    this.#resources = new ResourceScope(gpu);
  }

  get bytes(): number {
    const own = (this.#geometry?.triangles.bytes ?? 0) + (this.#materials?.bytes ?? 0);
    return own + this.#resources.bytes;
  }

  /** Lets go of what a scene with other shapes has no use for. */
  follow({ gpuScene }: Frame): void {
    if (gpuScene.structureVersion === this.#structureVersion) return;
    this.#structureVersion = gpuScene.structureVersion;
    this.release();
  }

  /** Starts whatever work is needed, and says how it stands. */
  request(
    frame: Frame,
    { ibl, lighting }: Inputs<'ibl' | 'lighting'>,
    kernels: TracingKernels,
  ): TraceBindings | 'loading' | 'untraceable' {
    const { gpu } = this;
    this.follow(frame);
    if (frame.gpuScene.version !== this.#contentVersion) this.#reload(frame);
    if (this.#state === 'untraceable') return this.#state;
    if (!kernels.sky.value) return 'loading';

    const { environment } = ibl;
    let sky!: SkyTable;
    this.#resources.renew(() => {
      const key = `sky table ${environment && idOf(environment)}`;
      sky = this.#resources.hold(key, () => new SkyTable(gpu, kernels.sky, environment));
    });
    if (sky.state === 'failed') return 'untraceable';
    if (sky.state === 'loading' || this.#state === 'loading') return 'loading';

    const { buffers, origin } = this.#geometry!.triangles;
    const { table, thumbnails } = this.#materials!;
    const resources = [...buffers, table, thumbnails, sky.view];
    return {
      group: gpu.bindGroup(kernels.trace.layouts[1], resources),
      lighting,
      origin,
      skyRays: sky.rays,
    };
  }

  release(): void {
    this.#loading?.abort();
    this.#geometry?.triangles.destroy();
    this.#materials?.destroy();
    this.#geometry = this.#materials = undefined;
    this.#contentVersion = -1;
    this.#resources.release();
  }

  #reload(frame: Frame): void {
    this.#contentVersion = frame.gpuScene.version;
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    this.#state = canTrace(this.gpu, frame.gpuScene) ? 'loading' : 'untraceable';
    if (this.#state === 'untraceable') return;
    void this.#load(frame, signal)
      .catch((error) => {
        if (!signal.aborted) warnOfFailure(frame, error);
        return false;
      })
      .then((loaded) => {
        if (!signal.aborted) this.#state = loaded ? 'ready' : 'untraceable';
      });
  }

  /** Resolves to whether there is anything to trace. */
  async #load({ scene, gpuScene }: Frame, signal: AbortSignal): Promise<boolean> {
    const { gpu } = this;
    const thumbnailer = thumbnailPipeline(gpu);
    // A snapshot of many parts takes a task of its own.
    await nextTask();
    signal.throwIfAborted();
    const snapshot = takeSnapshot(scene);
    await nextTask();
    signal.throwIfAborted();
    if (snapshot.length === 0) return false;
    const { uses, rows } = usesIn(snapshot);
    const key = surfaceKeyOf(uses, rows);
    if (this.#geometry?.key !== key || !isSameGeometry(this.#geometry.snapshot, snapshot)) {
      this.#geometry?.triangles.destroy();
      this.#geometry = undefined;
      const bvh = await sceneBvhOf(scene, snapshot);
      const triangles = await TracedTriangles.upload(gpu, bvh, rows, signal);
      this.#geometry = { triangles, snapshot, key };
    }
    await Promise.all([thumbnailer.ready, nextTask()]);
    signal.throwIfAborted();
    this.#materials?.destroy();
    await gpu.guardMemory(() => (this.#materials = new TracedMaterials(gpu, gpuScene, uses)));
    return true;
  }
}
