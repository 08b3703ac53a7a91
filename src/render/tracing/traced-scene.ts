import { messageOf } from '../../base/errors.js';
import { idOf } from '../../base/identity.js';
import { nextTask } from '../../base/time-slicer.js';
import { Watch } from '../../base/watch.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { Frame } from '../frame.js';
import type { GpuScene } from '../gpu-scene/gpu-scene.js';
import { Tlas } from '../gpu-scene/tlas.js';
import type { Inputs, TraceBindings } from '../resources.js';
import { ImageBindings, imagePipelinesReady, tracedImagesOf } from './image-bindings.js';
import { sceneLayouts } from './scene-kernels.js';
import { skyKernel, SkyTable } from './sky-table.js';

/** The images that are not bound as they are share this many texels, where only bounces read them. */
const BOUNCE_TEXELS = 2 ** 22;

export function warnOfFailure({ warn }: Frame, error: unknown): void {
  const message = `Still pictures go without traced light: ${messageOf(error)}`;
  warn({ code: 'quality-reduced', message });
}

/** Readies the GPU scene for rays: its BVH, its images and its sky, each when first wanted. */
export class TracedScene {
  readonly #sky: ResourceScope;
  readonly #imageChanges = new Watch();
  readonly #structure = new Watch();
  #tlas?: Tlas;
  #images?: ImageBindings;
  #loading?: AbortController;
  #state: 'loading' | 'ready' | 'untraceable' = 'loading';
  /** The GPU scene's `version` that the state is of, and its `shapeVersion` that the TLAS is of. */
  #version = -1;
  #shapeVersion = -1;
  #texels = 0;

  constructor(private readonly gpu: Gpu) {
    this.#sky = new ResourceScope(gpu);
  }

  get bytes(): number {
    return (this.#tlas?.bytes ?? 0) + (this.#images?.bytes ?? 0) + this.#sky.bytes;
  }

  /** Stops work for a scene that has changed since. What is finished stays, for the parts that have not. */
  follow({ gpuScene }: Frame): void {
    if (gpuScene.version !== this.#version) this.#loading?.abort();
    if (this.#structure.see(gpuScene.structureVersion).changed() && this.#tlas?.obsolete)
      this.release();
  }

  /** Starts whatever work is needed, and says how it stands. */
  request(
    frame: Frame,
    { ibl, lighting }: Inputs<'ibl' | 'lighting'>,
  ): TraceBindings | 'loading' | 'untraceable' {
    const { gpu } = this;
    const { gpuScene } = frame;
    const texels =
      frame.settings.quality === 'best' ? tracingProfileOf(gpu).photograph.texels : BOUNCE_TEXELS;
    if (gpuScene.version !== this.#version || texels !== this.#texels) {
      this.#version = gpuScene.version;
      this.#texels = texels;
      this.#start(frame, (signal) => this.#load(gpuScene, signal));
    }
    if (this.#state === 'untraceable') return this.#state;
    if (!skyKernel(gpu).value) return 'loading';

    const { environment } = ibl;
    const key = `sky table ${environment && idOf(environment)}`;
    const sky = this.#sky.renew(() =>
      this.#sky.hold(key, () => new SkyTable(gpu, skyKernel(gpu), environment)),
    );
    if (sky.state === 'failed') return 'untraceable';
    if (sky.state === 'loading' || this.#state === 'loading') return 'loading';

    const tlas = this.#tlas!;
    const located = tlas.locate();
    if (!located) {
      this.#start(frame, () => tlas.gather());
      return 'loading';
    }
    const { trees, vertices, root } = located;
    const [tablesLayout, sceneLayout] = sceneLayouts(gpu);
    const tables = [
      frame.view.buffer,
      gpuScene.instances.current.buffer,
      gpuScene.materials.table.buffer,
    ];
    const scene = [trees, vertices, sky.view, ...this.#images!.resources];
    const groups = [gpu.bindGroup(tablesLayout, tables), gpu.bindGroup(sceneLayout, scene)];
    return { groups, lighting, root, skyRays: sky.rays, items: () => tlas.items() };
  }

  release(): void {
    this.#loading?.abort();
    this.#tlas?.destroy();
    this.#images?.destroy();
    this.#tlas = this.#images = undefined;
    this.#version = this.#shapeVersion = -1;
    this.#sky.release();
  }

  /** `work` resolves to whether there is anything to trace. */
  #start(frame: Frame, work: (signal: AbortSignal) => Promise<boolean>): void {
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    this.#state = 'loading';
    void work(signal)
      .catch((error) => {
        if (!signal.aborted) warnOfFailure(frame, error);
        return false;
      })
      .then((traceable) => {
        if (signal.aborted) return;
        this.#state = traceable ? 'ready' : 'untraceable';
        if (!traceable) this.#replaceTlas(undefined);
      });
  }

  async #load(gpuScene: GpuScene, signal: AbortSignal): Promise<boolean> {
    const { gpu } = this;
    const compiled = Promise.all([imagePipelinesReady(gpu), skyKernel(gpu).ready]);
    // It is awaited below, unless there turns out to be nothing to trace.
    compiled.catch(() => {});
    // A look at many parts takes a task of its own.
    await nextTask();
    signal.throwIfAborted();
    const { shapeVersion, materials } = gpuScene;
    if (shapeVersion !== this.#shapeVersion && !(await this.#tlas?.update(signal))) {
      signal.throwIfAborted();
      const tlas = new Tlas(gpu, gpuScene);
      try {
        if (!(await tlas.build(signal))) return false;
        signal.throwIfAborted();
        this.#replaceTlas(tlas);
      } finally {
        if (this.#tlas !== tlas) tlas.destroy();
      }
    }
    signal.throwIfAborted();
    this.#shapeVersion = shapeVersion;
    await compiled;
    signal.throwIfAborted();
    const images = tracedImagesOf(materials);
    const marks = images.map(
      (image) => `${idOf(image)} ${image.revision} ${materials.images.get(image)!.id}`,
    );
    if (this.#imageChanges.seeEach(marks).see(this.#texels).changed() || !this.#images) {
      this.#images?.destroy();
      await gpu.guardMemory(
        () => (this.#images = new ImageBindings(gpu, materials, images, this.#texels)),
      );
    }
    return true;
  }

  /** The old one goes last, since the new one shares its BLASes. */
  #replaceTlas(tlas: Tlas | undefined): void {
    this.#tlas?.destroy();
    this.#tlas = tlas;
    this.#shapeVersion = -1;
  }
}
