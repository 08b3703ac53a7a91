import noShadows from '../../../shaders/lighting/no-shadows.wgsl';
import { lazy } from '../../base/lazy.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { Frame } from '../frame.js';
import { OnDemand } from '../on-demand.js';
import type { Pending } from '../pending.js';
import { COLOR_FORMAT, DEPTH_FORMAT } from '../targets.js';
import { dfgLut } from './dfg-lut.js';
import { type Ibl, holdIbl } from './ibl.js';
import { Lights } from '../gpu-scene/lights.js';

const NO_LIGHTS = `const GLOBAL_LIGHTS = false; const RANGED_LIGHTS = false;
fn shadePunctual(s: Surface, lobes: Lobes) -> vec3f { return vec3f(); }`;

/** As `Lighting` in shaders/lighting/lighting.wgsl. */
const UNIFORM_LENGTH = 24;

/** Everything that lights a surface, as bind group 3 of the passes that shade. */
export class Lighting {
  readonly lights: Lights;
  readonly bins: StorageTable;
  binWords = 0;
  binStart = 0;
  binDepth = 1;
  environment?: Ibl;
  skybox?: Ibl;

  readonly #punctual = new OnDemand(() => lazy(() => import('./punctual.js')));
  readonly #resources: ResourceScope;
  readonly #groups: BindGroupCache;
  readonly #buffer: GPUBuffer;
  readonly #floats = new Float32Array(UNIFORM_LENGTH);
  readonly #uints = new Uint32Array(this.#floats.buffer);
  readonly #blankCube: GPUTextureView;
  readonly #blankShadows: GPUTextureView;
  readonly #blankBackdrop: GPUTextureView;
  readonly #linear: GPUSampler;
  readonly #comparing: GPUSampler;

  constructor(private readonly gpu: Gpu) {
    this.lights = new Lights(gpu);
    this.bins = new StorageTable(gpu, 'light bins');
    this.#resources = new ResourceScope(gpu);
    this.#buffer = gpu.uniformBuffer(UNIFORM_LENGTH * 4);
    this.#blankCube = gpu.blankView(COLOR_FORMAT, 'cube');
    this.#blankShadows = gpu.blankView(DEPTH_FORMAT, '2d-array');
    this.#blankBackdrop = gpu.blankView(COLOR_FORMAT);
    this.#linear = gpu.sampler();
    this.#comparing = gpu.sampler({ compare: 'greater-equal' });
    const environment = ['uniform', 'sampler', 'cube', 'cube', 'texture'] as const;
    const lights = ['storage', 'storage', 'storage', 'depthArray', 'comparison'] as const;
    this.#groups = new BindGroupCache(gpu, gpu.layout([...environment, ...lights, 'texture']));
  }

  get layout(): GPUBindGroupLayout {
    return this.#groups.layout;
  }

  /** What a shader that includes lighting/shade.wgsl needs to know about the lights. */
  get shader(): ShaderSource {
    return this.#punctual.pass?.shader ?? [...noShadows, NO_LIGHTS];
  }

  /** False while `shader` is a stand-in for code that is on its way. */
  get hasItsCode(): boolean {
    const { hasGlobal, hasRanged, hasShadows } = this.lights;
    const { pass } = this.#punctual;
    return Boolean(hasShadows ? pass?.shadows.pass : pass || !(hasGlobal || hasRanged));
  }

  get bytes(): number {
    const tables = this.lights.table.bytes + this.bins.bytes;
    return this.#resources.bytes + tables + (this.#punctual.pass?.bytes ?? 0);
  }

  plan(frame: Frame, pending: Pending): void {
    const { gpu } = this;
    const { environment, skybox } = frame.scene;
    this.#resources.renew(() => {
      this.environment = environment ? holdIbl(gpu, this.#resources, environment) : undefined;
      this.skybox = skybox ? holdIbl(gpu, this.#resources, skybox) : undefined;
    });
    pending.add(this.environment?.loading);
    pending.add(this.skybox?.loading);
    pending.add(dfgLut(gpu).loading);
    this.#punctual.plan(frame, pending, this.lights.hasGlobal || this.lights.hasRanged);
  }

  /** Brings the shadow maps, the bins and the uniform up to date for the frame's view. */
  draw(frame: Frame): void {
    const { scene, settings } = frame;
    const { lights, environment } = this;
    this.#punctual.pass?.draw(frame);
    lights.table.upload();

    const floats = this.#floats;
    floats.set(lights.fill);
    floats[12] = Math.cos(scene.environmentRotation);
    floats[13] = Math.sin(scene.environmentRotation);
    floats[14] = scene.environmentIntensity * (environment?.scale ?? 0);
    floats[15] = environment?.roughestLevel ?? 0;
    floats[16] = settings.exposure;
    this.#uints[17] = lights.globalCount;
    this.#uints[18] = this.binWords;
    floats[19] = this.binStart;
    floats[20] = this.binDepth;
    this.#uints[21] = lights.nodes.length;
    this.gpu.device.queue.writeBuffer(this.#buffer, 0, floats);
  }

  /** `backdrop` is what glass shows. */
  bindGroup(backdrop = this.#blankBackdrop): GPUBindGroup {
    const shadows = this.#punctual.pass?.shadows.pass;
    return this.#groups.of(
      this.#buffer,
      this.#linear,
      this.environment?.radiance ?? this.#blankCube,
      this.environment?.irradiance ?? this.#blankCube,
      dfgLut(this.gpu).view,
      this.lights.table.buffer,
      this.bins.buffer,
      (shadows?.table ?? this.bins).buffer,
      shadows?.maps ?? this.#blankShadows,
      this.#comparing,
      backdrop,
    );
  }

  /** The next plan loads them again. */
  releaseEnvironments(): void {
    this.#resources.renew();
  }

  releaseTargets(): void {
    this.#punctual.pass?.shadows.pass?.releaseMaps();
  }

  destroy(): void {
    this.#punctual.destroy();
    this.releaseEnvironments();
    this.#buffer.destroy();
    this.lights.table.destroy();
    this.bins.destroy();
  }
}
