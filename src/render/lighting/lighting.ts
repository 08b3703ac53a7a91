import noPunctual from '../../../shaders/lighting/no-punctual.wgsl';
import noShadows from '../../../shaders/lighting/no-shadows.wgsl';
import { type Bindable, BindGroupCache } from '../../gpu/bind-group-cache.js';
import { constants } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Inputs, Outputs } from '../resources.js';
import { COLOR_FORMAT, DEPTH_FORMAT } from '../targets.js';

type In = Inputs<'ibl', 'shadowMaps' | 'punctualLights'>;

/** As `Lighting` in shaders/lighting/lighting.wgsl. */
const UNIFORM_LENGTH = 24;
const ENVIRONMENT = ['uniform', 'sampler', 'cube', 'cube', 'texture'] as const;
const LIGHTS = ['storage', 'storage', 'storage', 'depthArray', 'comparison'] as const;
const KINDS = [...ENVIRONMENT, ...LIGHTS];

/** Gathers everything that lights a surface into bind group 3 of the passes that shade. */
export class Lighting implements Pass<In, Outputs<'lighting'>> {
  readonly #groups: BindGroupCache;
  readonly #buffer: GPUBuffer;
  readonly #floats = new Float32Array(UNIFORM_LENGTH);
  readonly #uints = new Uint32Array(this.#floats.buffer);

  constructor({ gpu }: Frame) {
    this.#buffer = gpu.uniformBuffer(UNIFORM_LENGTH * 4);
    this.#groups = new BindGroupCache(gpu, gpu.layout([...KINDS, 'texture']));
  }

  plan({ gpu, gpuScene }: Frame, { ibl, shadowMaps, punctualLights }: In): Outputs<'lighting'> {
    const { lights } = gpuScene;
    const shader = [
      constants({ GLOBAL_LIGHTS: lights.hasGlobal, RANGED_LIGHTS: lights.hasRanged }),
      ...(shadowMaps?.shader ?? noShadows),
      ...(punctualLights?.shader ?? noPunctual),
    ];
    const linear = gpu.sampler();
    const comparing = gpu.sampler({ compare: 'greater-equal' });
    const blankCube = gpu.blankView(COLOR_FORMAT, 'cube');
    const blankShadows = gpu.blankView(DEPTH_FORMAT, '2d-array');
    const blankBackdrop = gpu.blankView(COLOR_FORMAT);
    // The lights' own table stands in for one that no shader reads.
    const bindings = (): Bindable[] => [
      this.#buffer,
      linear,
      ibl.environment?.radiance ?? blankCube,
      ibl.environment?.irradiance ?? blankCube,
      ibl.dfgLut,
      lights.table.buffer,
      (punctualLights?.bins ?? lights.table).buffer,
      shadowMaps?.table ?? lights.table.buffer,
      shadowMaps?.maps ?? blankShadows,
      comparing,
    ];
    const bindGroup = (): GPUBindGroup => this.#groups.of(...bindings(), blankBackdrop);
    return { lighting: { shader, layout: this.#groups.layout, bindGroup, kinds: KINDS, bindings } };
  }

  draw({ gpu, scene, settings, gpuScene: { lights } }: Frame, { ibl, punctualLights }: In): void {
    const bins = punctualLights?.bins;
    const floats = this.#floats;
    floats.set(lights.fill);
    floats[12] = Math.cos(scene.environmentRotation);
    floats[13] = Math.sin(scene.environmentRotation);
    floats[14] = scene.environmentIntensity * (ibl.environment?.scale ?? 0);
    floats[15] = ibl.environment?.roughestLevel ?? 0;
    floats[16] = settings.exposure;
    this.#uints[17] = lights.globalCount;
    this.#uints[18] = bins?.words ?? 0;
    floats[19] = bins?.start ?? 0;
    floats[20] = bins?.depth ?? 1;
    this.#uints[21] = lights.nodes.length;
    gpu.device.queue.writeBuffer(this.#buffer, 0, floats);
    lights.table.upload();
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
