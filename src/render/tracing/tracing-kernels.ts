import denoiseShader from '../../../shaders/tracing/denoise.wgsl';
import enclosureShader from '../../../shaders/tracing/enclosure.wgsl';
import groundShadeShader from '../../../shaders/tracing/ground-shade.wgsl';
import groundSitesShader from '../../../shaders/tracing/ground-points.wgsl';
import packShader from '../../../shaders/tracing/pack-transparent.wgsl';
import placeShader from '../../../shaders/tracing/place-points.wgsl';
import traceShader from '../../../shaders/tracing/trace.wgsl';
import bakedOcclusion from '../../../shaders/lighting/baked-occlusion.wgsl';
import { constants, type ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Draw } from '../gpu-scene/draw.js';
import type { GpuScene } from '../gpu-scene/gpu-scene.js';
import type { Inputs } from '../resources.js';
import { viewLayout } from '../view.js';
import { tracedMaterialInterface } from './material-record.js';
import { sceneLayouts, type TracingKernel, tracingKernel } from './scene-kernels.js';
import { PILOT_RAYS, ROUND } from './schedule.js';

export interface TracingKernels {
  /** How many lobes each point keeps an accumulator for. */
  lobes: number;
  place: TracingKernel;
  enclosure: TracingKernel;
  trace: TracingKernel;
  denoise: TracingKernel;
  ground?: { place: TracingKernel; shade: TracingKernel };
  transparent?: { place: TracingKernel; pack: TracingKernel };
  ready: Promise<unknown>;
}

/** The glass and blended draws that take traced light. */
export function litTransparentOf({ transparent }: GpuScene): Draw[] {
  return transparent.filter(
    ({ variant }) => variant.topology === 'triangles' && !variant.structure.unlit,
  );
}

/** Starts compiling what the frame's scene needs. */
export function tracingKernels(
  { gpu, scene, gpuScene }: Frame,
  { gbuffer, lighting }: Inputs<'gbuffer' | 'lighting'>,
): TracingKernels {
  const compiles: Promise<unknown>[] = [];
  const stage = (
    shader: ShaderSource,
    entry: string,
    ...layouts: GPUBindGroupLayout[]
  ): TracingKernel => {
    const kernel = tracingKernel(gpu, shader, entry, ...layouts);
    compiles.push(kernel.ready);
    return kernel;
  };
  const coated = gbuffer.layers.includes('CLEARCOAT');
  const lobes = constants({ COAT_LOBE: coated });
  const materials = tracedMaterialInterface(gpuScene);
  const placing = gpu.layout(['uniform', 'rgba32uint', 'rgba32uint']);
  const viewAndScene = sceneLayouts(gpu);

  const trace = stage(
    [
      lobes,
      ...materials,
      constants({ ROUND, PILOT_RAYS }),
      ...lighting.shader,
      ...bakedOcclusion,
      ...traceShader,
    ],
    'trace',
    ...viewAndScene,
    gpu.layout(['uniform', 'uint', 'uint', 'writable', 'uniform']),
    lighting.layout,
  );
  const enclosure = stage(
    [...materials, ...enclosureShader],
    'measureEnclosure',
    ...viewAndScene,
    gpu.layout(['uniform', 'writable']),
  );
  const placeStage = (transparent: boolean): TracingKernel => {
    const flags = { LAYERS: !transparent && gbuffer.layers.length > 0, TRANSPARENT: transparent };
    const layouts = [viewLayout(gpu), gbuffer.layout, placing];
    return stage([constants(flags), ...placeShader], 'placePoints', ...layouts);
  };
  const place = placeStage(false);
  const denoise = stage(
    [lobes, ...denoiseShader],
    'denoise',
    gpu.layout(['uniform', 'uint', 'uint', 'storage', 'writable']),
  );
  const groundStages = (): TracingKernels['ground'] => ({
    place: stage(groundSitesShader, 'placeGroundPoints', placing),
    shade: stage(
      [lobes, ...groundShadeShader],
      'shadeGroundPoints',
      gpu.layout(['storage', 'rgba8unorm']),
    ),
  });
  const ground = scene.shadowIntensity > 0 ? groundStages() : undefined;
  const transparentStages = (): TracingKernels['transparent'] => ({
    place: placeStage(true),
    pack: stage(
      [lobes, ...packShader],
      'packTransparent',
      gpu.layout([]),
      gpu.layout([]),
      gpu.layout(['uniform', 'uint', 'storage', 'writable']),
    ),
  });
  const transparent = litTransparentOf(gpuScene).length > 0 ? transparentStages() : undefined;
  const ready = Promise.all(compiles);
  // Nobody waits for kernels that are compiled ahead of need.
  ready.catch(() => {});
  return { lobes: coated ? 3 : 2, place, enclosure, trace, denoise, ground, transparent, ready };
}
