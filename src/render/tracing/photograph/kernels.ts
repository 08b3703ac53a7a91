import bakedOcclusion from '../../../../shaders/lighting/baked-occlusion.wgsl';
import noPunctual from '../../../../shaders/lighting/no-punctual.wgsl';
import noShadows from '../../../../shaders/lighting/no-shadows.wgsl';
import punctual from '../../../../shaders/lighting/punctual.wgsl';
import emitters from '../../../../shaders/tracing/emitters.wgsl';
import noEmitters from '../../../../shaders/tracing/no-emitters.wgsl';
import cameraShader from '../../../../shaders/tracing/photograph/camera.wgsl';
import denoiseShader from '../../../../shaders/tracing/photograph/denoise.wgsl';
import developShader from '../../../../shaders/tracing/photograph/develop.wgsl';
import { constants } from '../../../gpu/pipelines.js';
import type { Frame } from '../../frame.js';
import { SKYBOX_KINDS, skyboxConstants } from '../../lighting/skybox-bindings.js';
import type { LightBindings } from '../../resources.js';
import { tracedMaterialInterface } from '../material-record.js';
import { sceneLayouts, type TracingKernel, tracingKernel } from '../scene-kernels.js';
import { glowOf } from './emitters.js';

/** The bindings before the shadow maps, which a photograph has no use for. */
export const LIGHT_BINDINGS = 7;

export interface PhotographKernels {
  expose: TracingKernel;
  develop: TracingKernel;
  denoise: TracingKernel;
  ready: Promise<unknown>;
}

/** Starts compiling what the frame's scene needs. */
export function photographKernels(frame: Frame, lighting: LightBindings): PhotographKernels {
  const { gpu, scene, gpuScene, section, settings } = frame;
  const { lights, materials } = gpuScene;
  const glows = [...materials.records].some(({ material }) => glowOf(material) > 0);
  const shader = [
    constants({
      GLOBAL_LIGHTS: lights.hasGlobal || lights.hasRanged,
      RANGED_LIGHTS: false,
      EMITTERS: glows,
      SKYBOX: scene.skybox !== null,
      // A debug view's own cut has none.
      CAPS: section !== null && section === settings.section,
    }),
    skyboxConstants(scene),
    ...tracedMaterialInterface(gpuScene),
    ...noShadows,
    ...(lights.hasGlobal || lights.hasRanged ? punctual : noPunctual),
    ...bakedOcclusion,
    ...(glows ? emitters : noEmitters),
    ...cameraShader,
  ];
  const own = ['uniform', 'uniform', 'writable', 'storage'] as const;
  const kernels = {
    expose: tracingKernel(
      gpu,
      shader,
      'expose',
      ...sceneLayouts(gpu),
      gpu.layout([...own, ...SKYBOX_KINDS, 'uniform', 'texture']),
      gpu.layout(lighting.kinds.slice(0, LIGHT_BINDINGS)),
    ),
    develop: tracingKernel(
      gpu,
      developShader,
      'develop',
      gpu.layout(['uniform', 'storage', 'rgba32uint', 'rgba32uint']),
    ),
    denoise: tracingKernel(
      gpu,
      denoiseShader,
      'denoise',
      gpu.layout(['uniform', 'uint', 'uint', 'rgba32uint']),
    ),
  };
  return { ...kernels, ready: Promise.all(Object.values(kernels).map(({ ready }) => ready)) };
}
