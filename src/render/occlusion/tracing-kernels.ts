import denoiseShader from '../../../shaders/occlusion/denoise.wgsl';
import enclosureShader from '../../../shaders/occlusion/enclosure.wgsl';
import groundShadeShader from '../../../shaders/occlusion/ground-shade.wgsl';
import groundSitesShader from '../../../shaders/occlusion/ground-sites.wgsl';
import placeShader from '../../../shaders/occlusion/place-sites.wgsl';
import skyShader from '../../../shaders/occlusion/sky-cells.wgsl';
import traceShader from '../../../shaders/occlusion/trace.wgsl';
import bakedOcclusion from '../../../shaders/shading/baked-occlusion.wgsl';
import type { Kernel } from '../../gpu/kernel.js';
import { constants, type ShaderSource } from '../../gpu/pipelines.js';
import { featureConstants } from '../draws/material-structure.js';
import { shadingTerms } from '../draws/optional-code.js';
import type { Frame } from '../frame.js';
import { viewLayout } from '../view.js';

/** Rays come in rounds, each of which samples every lobe and the sky. */
export const ROUND = 8;
/** A site's first rays. Where none of them meets anything, no more are sent. */
export const SCOUTS = 16;

/** A kernel, and the layouts of its bind groups. */
export type Stage = Kernel & { layouts: GPUBindGroupLayout[] };

export interface TracingKernels {
  /** How many lobes each site keeps a tally for. */
  lobes: number;
  sky: Stage;
  place: Stage;
  enclosure: Stage;
  trace: Stage;
  denoise: Stage;
  ground?: { place: Stage; shade: Stage };
  ready: Promise<unknown>;
}

/** Starts compiling what the frame's scene needs. */
export function tracingKernels({ gpu, scene, gbuffer, lighting }: Frame): TracingKernels {
  const compiles: Promise<unknown>[] = [];
  const stage = (shader: ShaderSource, entry: string, ...layouts: GPUBindGroupLayout[]): Stage => {
    const kernel = gpu.pipelines.compute(shader, entry, layouts);
    compiles.push(kernel.ready);
    return Object.assign(kernel, { layouts });
  };
  const coated = gbuffer.layers.includes('CLEARCOAT');
  const features = featureConstants(coated ? ['CLEARCOAT'] : []);
  const placing = gpu.layout(['uniform', 'wordsOut', 'wordsOut']);
  const viewAndScene = [
    gpu.layout(['uniform']),
    gpu.layout(['storage', 'storage', 'storage', 'storage', 'layers', 'unfiltered']),
  ];

  const trace = stage(
    [
      features,
      constants({ ROUND, SCOUTS }),
      ...lighting.shader,
      ...bakedOcclusion,
      ...shadingTerms(false),
      ...traceShader,
    ],
    'trace',
    ...viewAndScene,
    gpu.layout(['uniform', 'uint', 'uint', 'writable', 'uniform']),
    lighting.layout,
  );
  const enclosure = stage(
    enclosureShader,
    'measureEnclosure',
    ...viewAndScene,
    gpu.layout(['uniform', 'writable']),
  );
  const place = stage(
    [constants({ LAYERS: gbuffer.layered }), ...placeShader],
    'placeSites',
    viewLayout(gpu),
    gbuffer.layout,
    placing,
  );
  const denoise = stage(
    [features, ...denoiseShader],
    'denoise',
    gpu.layout(['uniform', 'uint', 'uint', 'storage', 'writable']),
  );
  const sky = stage(skyShader, 'averageSkyCells', gpu.layout(['cube', 'sampler', 'writable']));
  const groundStages = (): TracingKernels['ground'] => ({
    place: stage(groundSitesShader, 'placeGroundSites', placing),
    shade: stage(
      [features, ...groundShadeShader],
      'shadeGroundSites',
      gpu.layout(['storage', 'bytesOut']),
    ),
  });
  const ground = scene.shadowIntensity > 0 ? groundStages() : undefined;
  const ready = Promise.all(compiles);
  // Nobody waits for kernels that are compiled ahead of need.
  ready.catch(() => {});
  return { lobes: coated ? 3 : 2, sky, place, enclosure, trace, denoise, ground, ready };
}
