import { messageOf } from '../../base/errors.js';
import { entryOf } from '../../base/maps.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import type { Frame } from '../frame.js';
import { type Draw, trianglesIn, type Variant } from '../gpu-scene/draw.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Culling, MeshPass } from '../raster/mesh-pass.js';
import type { Outputs } from '../resources.js';
import type { View } from '../view.js';
import { candidatesAmong, meshesIn } from './candidates.js';
import { CulledPass } from './culled-pass.js';
import { Culler, cullingKernels, type Kernels } from './culler.js';
import { hasBatch, holdLods, type LodBatch } from './lod-store.js';
import { WorkList } from './work-list.js';

// These two are in the profile's `cullingTriangles`.
/** Parts that come later wait until they have this many triangles, so that batches stay few. */
const LEAST_BUILT = 1 / 4;
/** From here on, a still picture is culled too. It keeps every triangle that covers a sample. */
const CULLED_AT_REST = 16;

/**
 * GPU culling and levels of detail, for the mesh passes that take it as an input. Frames do not wait
 * for the levels: until they are built, and their pipelines compiled, meshes are drawn whole.
 */
export default class CullingPass implements Pass<object, Outputs<'culling'>>, Culling {
  readonly #lods: ResourceScope;
  readonly #watched = new WeakSet<LodBatch>();
  readonly #passes = new Map<MeshPass, CulledPass>();
  /** Those that have not been adopted again since the last plan. */
  #unused = new Set<MeshPass>();
  readonly #kernels: Kernels;
  #structureVersion = -1;
  #candidates: Draw[] = [];
  #variants = new Set<Variant>();
  #culler?: Culler;
  #listIsStale = true;
  #failed = false;

  constructor(private readonly frame: Frame) {
    this.#lods = new ResourceScope(frame.gpu);
    this.#kernels = cullingKernels(frame.gpu);
  }

  get bytes(): number {
    const own = this.#lods.bytes + (this.#culler?.bytes ?? 0);
    return [...this.#passes.values()].reduce((sum, { bytes }) => sum + bytes, own);
  }

  plan({ gpuScene }: Frame, _inputs: object, pending: Pending): Outputs<'culling'> {
    const { pyramid, ...others } = this.#kernels;
    for (const kernel of [...pyramid, ...Object.values(others)]) pending.pipeline(kernel);
    if (gpuScene.structureVersion !== this.#structureVersion) this.#followScene();
    this.#unused = new Set(this.#passes.keys());
    return { culling: this };
  }

  adopt(meshes: MeshPass): void {
    this.#unused.delete(meshes);
    const pass = entryOf(this.#passes, meshes, () => new CulledPass(meshes));
    for (const { value, ready } of pass.plan(this.frame, this.#variants)) {
      if (!value) ready.catch((error) => this.#fail(error));
    }
  }

  /** Its row comes first, so nothing of this frame has been recorded. */
  draw(): void {
    for (const meshes of this.#unused) {
      this.#passes.get(meshes)!.release(true);
      this.#passes.delete(meshes);
    }
    this.#unused.clear();
    if (this.#listIsStale) this.#renewCuller();
    if (!this.#culler) return;
    this.#culler.release(false);
    for (const { views } of this.#passes.values())
      for (const view of views.values()) view.readTotals(this.#culler);
  }

  drawCulled(
    meshes: MeshPass,
    descriptor: GPURenderPassDescriptor,
    group: GPUBindGroup | undefined,
    view: View,
  ): boolean {
    const { frame } = this;
    const [culler, pass] = [this.#culler, this.#passes.get(meshes)!];
    if (!culler || this.#failed || !pass.isCompiled) return false;
    const heavy = culler.list.triangles >= CULLED_AT_REST * frame.gpu.profile.cullingTriangles;
    if (frame.view.still && !heavy) return false;
    pass.draw(frame, culler, descriptor, group, view);
    return true;
  }

  release(level: IdleLevel): void {
    if (level < Idle.RESTING) return;
    this.#culler?.release(true);
    // Each view keeps its pyramid, or the next move would start with a frame that hides nothing.
    for (const pass of this.#passes.values()) pass.release(level === Idle.HIDDEN);
  }

  destroy(): void {
    this.release(Idle.HIDDEN);
    this.#culler?.destroy();
    this.#lods.release();
  }

  #followScene(): void {
    const { gpu, gpuScene, captured } = this.frame;
    const { cullingTriangles } = gpu.profile;
    this.#structureVersion = gpuScene.structureVersion;
    this.#listIsStale = true;
    const draws = (this.#candidates = candidatesAmong(gpuScene.deferred, cullingTriangles));
    this.#variants = new Set(draws.map(({ variant }) => variant));
    const lacking = draws.filter(({ meshes }) => !meshes.every((mesh) => hasBatch(gpu, mesh)));
    const builds = !captured && trianglesIn(lacking) >= LEAST_BUILT * cullingTriangles;
    const meshes = meshesIn(draws).filter((mesh) => builds || hasBatch(gpu, mesh));
    for (const batch of holdLods(gpu, this.#lods, meshes)) {
      if (this.#watched.has(batch)) continue;
      this.#watched.add(batch);
      batch.built.then(
        () => (this.#listIsStale = true),
        (error) => this.#warn(error),
      );
    }
  }

  #renewCuller(): void {
    const { gpu, targets } = this.frame;
    const wanted = this.#culler?.wanted ?? 0;
    this.#listIsStale = false;
    this.#culler?.destroy();
    this.#culler = undefined;
    const list = new WorkList(gpu, this.#candidates);
    if (list.bins.length === 0) return;
    gpu
      .guardMemory(() => (this.#culler = new Culler(gpu, list, this.#kernels, wanted)))
      .catch(targets.onError);
  }

  #fail(error: unknown): void {
    this.#failed = true;
    this.#warn(error);
  }

  #warn(error: unknown): void {
    const message = `Drawing without levels of detail: ${messageOf(error)}`;
    this.frame.warn({ code: 'quality-reduced', message });
  }
}
