import denoiseShader from '../../../shaders/tracing/denoise.wgsl';
import enclosureShader from '../../../shaders/tracing/enclosure.wgsl';
import groundShadeShader from '../../../shaders/tracing/ground-shade.wgsl';
import groundSitesShader from '../../../shaders/tracing/ground-points.wgsl';
import placeShader from '../../../shaders/tracing/place-points.wgsl';
import skyShader from '../../../shaders/tracing/sky-cells.wgsl';
import traceShader from '../../../shaders/tracing/trace.wgsl';
import bakedOcclusion from '../../../shaders/lighting/baked-occlusion.wgsl';
import type { Kernel } from '../../gpu/kernel.js';
import { constants, type ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import { isGlass } from '../gpu-scene/draw.js';
import type { Inputs } from '../resources.js';
import { viewLayout } from '../view.js';
import { IMAGE_BINDINGS } from './image-bindings.js';
import { tracedMaterialInterface } from './material-record.js';

/** Rays come in rounds, each of which samples every lobe and the sky. */
export const ROUND = 8;
/** A point's first rays. Where none of them meets anything, no more are sent. */
export const PILOT_RAYS = 16;

/** A kernel, and the layouts of its bind groups. */
export type TracingKernel = Kernel & { layouts: GPUBindGroupLayout[] };

export interface TracingKernels {
  /** How many lobes each point keeps an accumulator for. */
  lobes: number;
  sky: TracingKernel;
  place: TracingKernel;
  enclosure: TracingKernel;
  trace: TracingKernel;
  denoise: TracingKernel;
  ground?: { place: TracingKernel; shade: TracingKernel };
  ready: Promise<unknown>;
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
    const kernel = gpu.pipelines.compute(shader, entry, layouts);
    compiles.push(kernel.ready);
    return Object.assign(kernel, { layouts });
  };
  const coated = gbuffer.layers.includes('CLEARCOAT');
  const lobes = constants({ COAT_LOBE: coated });
  const materials = tracedMaterialInterface(gpuScene);
  const placing = gpu.layout(['uniform', 'rgba32uint', 'rgba32uint']);
  const viewAndScene = [
    gpu.layout(['uniform', 'storage', 'storage']),
    gpu.layout(['storage', 'storage', 'unfiltered', ...IMAGE_BINDINGS]),
  ];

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
  const seeThrough = gpuScene.draws.some(
    ({ variant: { structure } }) => structure.alphaMode !== 'opaque' || isGlass(structure),
  );
  const enclosure = stage(
    [constants({ SEE_THROUGH: seeThrough }), ...materials, ...enclosureShader],
    'measureEnclosure',
    ...viewAndScene,
    gpu.layout(['uniform', 'writable']),
  );
  const place = stage(
    [constants({ LAYERS: gbuffer.layers.length > 0 }), ...placeShader],
    'placePoints',
    viewLayout(gpu),
    gbuffer.layout,
    placing,
  );
  const denoise = stage(
    [lobes, ...denoiseShader],
    'denoise',
    gpu.layout(['uniform', 'uint', 'uint', 'storage', 'writable']),
  );
  const sky = stage(skyShader, 'averageSkyCells', gpu.layout(['cube', 'sampler', 'writable']));
  const groundStages = (): TracingKernels['ground'] => ({
    place: stage(groundSitesShader, 'placeGroundPoints', placing),
    shade: stage(
      [lobes, ...groundShadeShader],
      'shadeGroundPoints',
      gpu.layout(['storage', 'rgba8unorm']),
    ),
  });
  const ground = scene.shadowIntensity > 0 ? groundStages() : undefined;
  const ready = Promise.all(compiles);
  // Nobody waits for kernels that are compiled ahead of need.
  ready.catch(() => {});
  return { lobes: coated ? 3 : 2, sky, place, enclosure, trace, denoise, ground, ready };
}
