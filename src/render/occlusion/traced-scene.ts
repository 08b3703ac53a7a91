import { messageOf } from '../../base/errors.js';
import { nextTask } from '../../base/time-slicer.js';
import { isReleased } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { Holdings } from '../../gpu/holdings.js';
import { idOf } from '../../gpu/identity.js';
import type { Material } from '../../scene/material.js';
import {
  isSameGeometry,
  type Snapshot,
  takeSnapshot,
  triangleCountOf,
} from '../../scene/snapshot.js';
import { sceneBvhOf } from '../../scene/triangles.js';
import type { Content } from '../draws/content.js';
import type { Frame } from '../frame.js';
import { Watch } from '../watch.js';
import type { Surroundings } from './light-map.js';
import { SkyTable } from './sky-table.js';
import {
  leadingTextureOf,
  type MaterialUse,
  thumbnailPipeline,
  TracedMaterials,
} from './traced-materials.js';
import { TracedTriangles } from './traced-triangles.js';

/** The first fills a storage binding; beyond the second, a CPU would trace for minutes. */
const MOST_TRIANGLES = { hardware: 2 ** 22, software: 2 ** 21 };

export function warnOfFailure({ warn }: Frame, error: unknown): void {
  const message = `Still pictures go without traced light: ${messageOf(error)}`;
  warn({ code: 'quality-reduced', message });
}

function canTrace(gpu: Gpu, content: Content): boolean {
  let triangles = 0;
  for (const { placements } of content.draws) {
    for (const { node, mesh, instances } of placements) {
      if (!node.worldVisible) continue;
      if (isReleased(mesh)) return false;
      triangles += triangleCountOf(mesh) * (instances?.length ?? 1);
    }
  }
  const most = gpu.software ? MOST_TRIANGLES.software : MOST_TRIANGLES.hardware;
  return triangles > 0 && triangles <= most;
}

/** The distinct uses of materials, and which of them each part of the snapshot has. */
function usesIn(snapshot: Snapshot, content: Content): { uses: MaterialUse[]; rows: number[] } {
  const uses: MaterialUse[] = [];
  const placements = content.draws.flatMap((draw) => draw.placements);
  const unframed = new Set(placements.filter(({ framed }) => !framed).map(({ node }) => node));
  const known = [new Map<Material, number>(), new Map<Material, number>()];
  const rows = snapshot.map(({ node, part: { material } }) => {
    const framed = !unframed.has(node);
    const rowOf = known[Number(framed)];
    if (!rowOf.has(material)) rowOf.set(material, uses.push({ material, framed }) - 1);
    return rowOf.get(material)!;
  });
  return { uses, rows };
}

/** All that is written into the triangles, apart from their shape. */
function surfaceKeyOf(uses: readonly MaterialUse[], rows: readonly number[]): string {
  const mappings = uses.map(({ material }) => ({ ...leadingTextureOf(material), image: 0 }));
  return JSON.stringify([rows, mappings]);
}

/** The scene as rays see it. It is made when first wanted, and again only where it has changed. */
export class TracedScene {
  readonly #watch = new Watch();
  readonly #holdings: Holdings;
  #sky?: SkyTable;
  #materials?: TracedMaterials;
  #geometry?: { triangles: TracedTriangles; snapshot: Snapshot; key: string };
  #loading?: AbortController;
  #state: 'loading' | 'ready' | 'untraceable' = 'loading';
  #contentVersion = -1;
  #structureVersion = -1;

  constructor(private readonly gpu: Gpu) {
    this.#holdings = new Holdings(gpu);
  }

  get bytes(): number {
    const own = (this.#geometry?.triangles.bytes ?? 0) + (this.#materials?.bytes ?? 0);
    return own + this.#holdings.bytes;
  }

  /** Lets go of what a scene with other shapes has no use for. */
  follow({ content }: Frame): void {
    if (content.structureVersion === this.#structureVersion) return;
    this.#structureVersion = content.structureVersion;
    this.release();
  }

  /** Starts whatever work is needed, and says how it stands. `layout` is that of the bind group. */
  request(frame: Frame, layout: GPUBindGroupLayout): Surroundings | 'loading' | 'untraceable' {
    const { gpu } = this;
    this.follow(frame);
    if (this.#watch.see(frame.content.version).see(frame.lighting.environment).changed()) {
      this.#loading?.abort();
      const { signal } = (this.#loading = new AbortController());
      this.#state = 'loading';
      void this.#load(frame, signal)
        .catch((error) => {
          if (!signal.aborted) warnOfFailure(frame, error);
          return 'untraceable' as const;
        })
        .then((state) => signal.aborted || (this.#state = state));
    }
    if (this.#state !== 'ready') return this.#state;
    const { buffers, origin } = this.#geometry!.triangles;
    const { table, thumbnails } = this.#materials!;
    const { view, rays } = this.#sky!;
    const group = gpu.bindGroup(layout, [...buffers, table, thumbnails, view]);
    return { group, origin, skyRays: rays };
  }

  release(): void {
    this.#loading?.abort();
    this.#watch.force();
    this.#geometry?.triangles.destroy();
    this.#materials?.destroy();
    this.#geometry = this.#materials = this.#sky = undefined;
    this.#contentVersion = -1;
    this.#holdings.renew();
  }

  async #load(frame: Frame, signal: AbortSignal): Promise<'ready' | 'untraceable'> {
    const { gpu } = this;
    const { environment } = frame.lighting;
    if (!canTrace(gpu, frame.content)) return 'untraceable';
    this.#holdings.renew(() => {
      const key = `sky table ${environment && idOf(environment)}`;
      this.#sky = this.#holdings.hold(key, () => new SkyTable(gpu, environment));
    });
    const { version } = frame.content;
    const upToDate = version === this.#contentVersion;
    await Promise.all([this.#sky!.loading, upToDate || this.#loadContent(frame, signal)]);
    return version === this.#contentVersion ? 'ready' : 'untraceable';
  }

  async #loadContent({ scene, content }: Frame, signal: AbortSignal): Promise<void> {
    const { gpu } = this;
    const { version } = content;
    const thumbnailer = thumbnailPipeline(gpu);
    // A snapshot of many parts takes a task of its own.
    await nextTask();
    signal.throwIfAborted();
    const snapshot = takeSnapshot(scene);
    await nextTask();
    signal.throwIfAborted();
    if (snapshot.length === 0) return;
    const { uses, rows } = usesIn(snapshot, content);
    const key = surfaceKeyOf(uses, rows);
    if (this.#geometry?.key !== key || !isSameGeometry(this.#geometry.snapshot, snapshot)) {
      this.#geometry?.triangles.destroy();
      this.#geometry = undefined;
      const bvh = await sceneBvhOf(scene, snapshot);
      const triangles = await TracedTriangles.upload(gpu, bvh, rows, signal);
      this.#geometry = { triangles, snapshot, key };
    }
    await thumbnailer.ready;
    signal.throwIfAborted();
    this.#materials?.destroy();
    await gpu.guardMemory(() => (this.#materials = new TracedMaterials(gpu, content, uses)));
    if (!signal.aborted) this.#contentVersion = version;
  }
}
